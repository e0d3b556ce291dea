package org.hexagondiff.onnx.operator.linear;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Shapes;

/**
 * How a kernel slides over one or two spatial axes. A single axis counts as the columns of one row.
 *
 * @param below the padding after the last row
 * @param right the padding after the last column
 */
public record Sliding(Window.Axis rows, Window.Axis columns, int below, int right) {
  public static final Window.Axis POINT = new Window.Axis(1, 1, 1, 1, 1, 0);

  /** Reads {@code strides}, {@code dilations}, {@code pads} and {@code auto_pad}. */
  public static Sliding of(NodeCall call, int[] shape, int[] kernel, boolean ceil) {
    int axes = shape.length - 2;
    if (axes != 1 && axes != 2) {
      throw new Refusal("its input has " + shape.length + " dimensions; 3 or 4 are supported");
    }
    checked("kernel_shape", kernel, axes, 1);
    int[] strides = listed(call, "strides", axes, 1);
    int[] dilations = listed(call, "dilations", axes, 1);
    int[] pads = listed(call, "pads", 2 * axes, 0);
    String mode = call.attributes.text("auto_pad", "NOTSET");
    boolean explicit = mode.equals("NOTSET") || mode.isEmpty();
    if (!explicit && !Arrays.equals(pads, new int[pads.length])) {
      throw new Refusal("pads and auto_pad cannot both be given");
    }
    Window.Axis[] slides = {POINT, POINT};
    int[] after = new int[2];
    for (int a = 0; a < axes; a++) {
      int input = shape[2 + a];
      int stride = strides[a];
      int span = Shapes.dimension((kernel[a] - 1L) * dilations[a] + 1);
      if (!explicit && !mode.equals("VALID")) {
        int needed = (input - 1) / stride * stride + span - input;
        if (needed < -1) {
          throw Attributes.disputed("auto_pad with a stride that skips the input's end");
        }
        int total = Math.max(0, needed);
        pads[a] =
            switch (mode) {
              case "SAME_UPPER" -> total / 2;
              case "SAME_LOWER" -> total - total / 2;
              default -> throw Attributes.unsupported("auto_pad", mode);
            };
        pads[axes + a] = total - pads[a];
      }
      int room = input + pads[a] + pads[axes + a] - span;
      if (room < 0) {
        throw new Refusal("the kernel is larger than its padded input");
      }
      int output = room / stride + 1;
      // Rounding up adds a window, unless that would start past the input.
      if (ceil && room % stride != 0 && output * stride < input + pads[a]) {
        if (!explicit) {
          throw Attributes.disputed("ceil_mode with auto_pad");
        }
        output++;
      }
      slides[2 - axes + a] =
          new Window.Axis(input, output, kernel[a], stride, dilations[a], pads[a]);
      after[2 - axes + a] = pads[axes + a];
    }
    return new Sliding(slides[0], slides[1], after[0], after[1]);
  }

  public int[] outputShape(int[] input, int channels) {
    return input.length == 3
        ? new int[] {input[0], channels, columns.output()}
        : new int[] {input[0], channels, rows.output(), columns.output()};
  }

  public static int[] listed(NodeCall call, String name, int length, int least) {
    int[] values = call.attributes.integers(name, Shapes.filled(length, least));
    return checked(name, values, length, least);
  }

  private static int[] checked(String name, int[] values, int length, int least) {
    if (values.length != length) {
      throw new Refusal(name + " has " + values.length + " entries instead of " + length);
    }
    for (int value : values) {
      if (value < least || value > Shapes.MAX_ELEMENTS) {
        throw Attributes.unsupported(name, Arrays.toString(values));
      }
    }
    return values;
  }
}
