package org.hexagondiff.lowering;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.tensor.Shapes;

/**
 * How a kernel slides over one or two spatial axes. A single axis counts as the columns of one row.
 *
 * @param pads the zeros before each axis, then those after each
 * @param ceil whether a last window may run past the padding
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Kernel(int[] taps, int[] strides, int[] dilations, int[] pads, boolean ceil) {
  public Kernel {
    int axes = taps.length;
    require("kernel_shape", taps, axes, 1);
    require("strides", strides, axes, 1);
    require("dilations", dilations, axes, 1);
    require("pads", pads, 2 * axes, 0);
  }

  /** Refuses a list of another length, or with an entry out of range. */
  public static void require(String name, int[] values, int length, int least) {
    if (values.length != length) {
      throw new Refusal(name + " has " + values.length + " entries instead of " + length);
    }
    for (int value : values) {
      if (value < least || value > Shapes.MAX_ELEMENTS) {
        throw new Refusal(name + " = " + Arrays.toString(values) + " is not supported");
      }
    }
  }

  /** The number of a shape's spatial axes. */
  public static int axes(int[] shape) {
    if (shape.length != 3 && shape.length != 4) {
      throw new Refusal("its input has " + shape.length + " dimensions; 3 or 4 are supported");
    }
    return shape.length - 2;
  }

  public int span(int axis) {
    return Shapes.dimension((taps[axis] - 1L) * dilations[axis] + 1);
  }

  /** The padding that gives an output for each stride; negative if the input's end is not read. */
  public int samePadding(int[] shape, int axis) {
    return span(axis) - 1 - (shape[2 + axis] - 1) % strides[axis];
  }

  /** The kernel with that padding, whose odd zero goes after the axis or before it. */
  public Kernel same(int[] shape, boolean after) {
    int[] same = pads.clone();
    for (int a = 0; a < taps.length; a++) {
      int total = Math.max(0, samePadding(shape, a));
      same[a] = after ? total / 2 : total - total / 2;
      same[taps.length + a] = total - same[a];
    }
    return new Kernel(taps, strides, dilations, same, ceil);
  }

  /** Whether {@link #ceil} adds a window on any axis. */
  public boolean overhangs(int[] shape) {
    return overhangs(shape, 0) || overhangs(shape, taps.length - 1);
  }

  /** Rounding up adds a window, unless that would start past the input. */
  private boolean overhangs(int[] shape, int a) {
    int room = room(shape, a);
    return ceil
        && room % strides[a] != 0
        && (room / strides[a] + 1) * strides[a] < shape[2 + a] + pads[a];
  }

  private int room(int[] shape, int a) {
    int room = shape[2 + a] + pads[a] + pads[taps.length + a] - span(a);
    if (room < 0) {
      throw new Refusal("the kernel is larger than its padded input");
    }
    return room;
  }

  public Window window(int[] shape, int outputChannels, int groups) {
    require("kernel_shape", taps, axes(shape), 1);
    Window.Axis[] slides = {Window.Axis.pointwise(1), Window.Axis.pointwise(1)};
    for (int a = 0; a < taps.length; a++) {
      int output = room(shape, a) / strides[a] + (overhangs(shape, a) ? 2 : 1);
      slides[2 - taps.length + a] =
          new Window.Axis(shape[2 + a], output, taps[a], strides[a], dilations[a], pads[a]);
    }
    return new Window(shape[1], outputChannels, groups, slides[0], slides[1]);
  }

  static int[] outputShape(int[] input, Window window) {
    int[] shape = Shapes.with(input, 1, window.outputChannels());
    shape[2] = window.rows().output();
    shape[shape.length - 1] = window.columns().output();
    Shapes.size(shape);
    return shape;
  }
}
