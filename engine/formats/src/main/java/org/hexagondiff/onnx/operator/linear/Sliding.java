package org.hexagondiff.onnx.operator.linear;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.Convolutions;
import org.hexagondiff.lowering.Kernel;
import org.hexagondiff.lowering.Pooling;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** The operators that slide a kernel over one or two spatial axes. */
public enum Sliding implements OnnxOperator {
  CONV,
  CONV_TRANSPOSE,
  MAX_POOL,
  AVERAGE_POOL;

  @Override
  public Value lower(NodeCall call) {
    if (this == MAX_POOL || this == AVERAGE_POOL) {
      return pool(call, call.value(0), call.attributes);
    }
    Computed x = call.real(0);
    int[] shape = call.value(1).shape();
    if (shape.length != Kernel.axes(x.shape()) + 2 || call.value(1).size() == 0) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    int[] taps =
        call.attributes.integers("kernel_shape", Arrays.copyOfRange(shape, 2, shape.length));
    Kernel kernel = kernel(call.attributes, x.shape(), taps, false);
    int groups = call.attributes.integer("group", 1);
    if (this == CONV_TRANSPOSE) {
      return transposed(call, x, kernel, groups);
    }
    Value bias = call.has(2) ? call.value(2) : Constant.scalar(0);
    Kernel padded = padded(call.attributes, x.shape(), kernel);
    return Convolutions.of(call, x, call.value(1), bias, padded, groups);
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return this != CONV_TRANSPOSE || Set.of(0).containsAll(varying)
        ? null
        : "with computed weights";
  }

  /** The geometry of a convolution or a pool that has been lowered. */
  public static Window window(NodeCall call, int[] shape, int[] taps, int channels, int groups) {
    boolean ceil = call.attributes.flag("ceil_mode", false);
    Kernel given = kernel(call.attributes, shape, taps, ceil);
    return padded(call.attributes, shape, given).window(shape, channels, groups);
  }

  private Value pool(NodeCall call, Value x, Attributes attributes) {
    boolean ceil = attributes.flag("ceil_mode", false);
    Kernel given = kernel(attributes, x.shape(), attributes.integers("kernel_shape"), ceil);
    Kernel kernel = padded(attributes, x.shape(), given);
    int[] dilations = kernel.dilations();
    if (autoPad(attributes).startsWith("SAME")
        && Math.max(dilations[0], dilations[dilations.length - 1]) > 1) {
      throw Attributes.disputed("a dilated pool with auto_pad");
    }
    if (this == MAX_POOL) {
      attributes.irrelevant("storage_order"); // It orders the indices, which are never read.
      return Pooling.of(call, Aggregate.MAX, x, kernel, false);
    }
    boolean countsPadding = attributes.flag("count_include_pad", false);
    if (countsPadding && call.opset < 19 && kernel.overhangs(x.shape())) {
      throw Attributes.disputed("count_include_pad with ceil_mode before opset 19");
    }
    return Pooling.of(call, Aggregate.MEAN, x, kernel, countsPadding);
  }

  private static Kernel kernel(Attributes attributes, int[] shape, int[] taps, boolean ceil) {
    int axes = Kernel.axes(shape);
    Kernel.require("kernel_shape", taps, axes, 1);
    int[] pads = attributes.integers("pads", new int[2 * axes]);
    if (!autoPad(attributes).isEmpty() && !Arrays.equals(pads, new int[pads.length])) {
      throw new Refusal("pads and auto_pad cannot both be given");
    }
    int[] ones = Shapes.filled(axes, 1);
    return new Kernel(
        taps,
        attributes.integers("strides", ones),
        attributes.integers("dilations", ones),
        pads,
        ceil);
  }

  /** Empty if the pads are listed. */
  private static String autoPad(Attributes attributes) {
    String mode = attributes.text("auto_pad", "");
    return switch (mode) {
      case "", "NOTSET" -> "";
      case "VALID", "SAME_UPPER", "SAME_LOWER" -> mode;
      default -> throw Attributes.unsupported("auto_pad", mode);
    };
  }

  private static Kernel padded(Attributes attributes, int[] shape, Kernel given) {
    String mode = autoPad(attributes);
    boolean same = mode.startsWith("SAME");
    if (same
        && Math.min(given.samePadding(shape, 0), given.samePadding(shape, shape.length - 3)) < -1) {
      throw Attributes.disputed("auto_pad with a stride that skips the input's end");
    }
    Kernel kernel = same ? given.same(shape, mode.equals("SAME_UPPER")) : given;
    if (!mode.isEmpty() && kernel.overhangs(shape)) {
      throw Attributes.disputed("ceil_mode with auto_pad");
    }
    return kernel;
  }

  private static Value transposed(NodeCall call, Computed x, Kernel kernel, int groups) {
    int axes = x.rank() - 2;
    int[] extra = call.attributes.integers("output_padding", new int[axes]);
    Kernel.require("output_padding", extra, axes, 0);
    String mode = autoPad(call.attributes);
    boolean asked = call.attributes.has("output_shape");
    int[] sizes = call.attributes.integers("output_shape", new int[axes]);
    // Some exporters list the batch and the channels too.
    if (sizes.length != axes && sizes.length != axes + 2) {
      throw Attributes.unsupported("output_shape", Arrays.toString(sizes));
    }
    int[] pads = kernel.pads().clone();
    int[] lengths = new int[axes];
    for (int a = 0; a < axes; a++) {
      long stride = kernel.strides()[a];
      int whole = Shapes.dimension((x.shape()[2 + a] - 1) * stride + kernel.span(a) + extra[a]);
      lengths[a] = whole - pads[a] - pads[axes + a];
      if (asked || mode.startsWith("SAME")) {
        lengths[a] =
            asked
                ? Math.max(0, sizes[sizes.length - axes + a])
                : Shapes.dimension(x.shape()[2 + a] * stride);
        if (lengths[a] > whole && !asked) {
          throw Attributes.disputed("auto_pad with a stride that is longer than the kernel");
        }
        if (lengths[a] >= whole + stride) {
          throw new Refusal("output_shape is too large for the input");
        }
        int total = Math.max(0, whole - lengths[a]);
        pads[a] = mode.equals("SAME_UPPER") ? total / 2 : total - total / 2;
      }
    }
    Kernel cropped = new Kernel(kernel.taps(), kernel.strides(), kernel.dilations(), pads, false);
    Constant bias = call.has(2) ? call.constant(2) : Constant.scalar(0);
    return Convolutions.transposed(call, x, call.constant(1), bias, cropped, groups, lengths);
  }
}
