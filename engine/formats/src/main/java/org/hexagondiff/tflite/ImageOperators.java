package org.hexagondiff.tflite;

import java.util.Arrays;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Interpolation;
import org.hexagondiff.lowering.Layouts;
import org.hexagondiff.lowering.Padding;
import org.hexagondiff.lowering.ResizeAxis;
import org.hexagondiff.lowering.litert.Clamp;
import org.hexagondiff.lowering.litert.IntegerResizing;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that pad or resize an image, or move blocks of it. */
final class ImageOperators {
  private ImageOperators() {}

  static void pad(OperatorCall call) {
    Value x = call.moved(0);
    double fill = 0;
    if (call.has(2)) {
      if (call.moved(2).size() != 1) {
        throw call.input(2).refusal("must hold one number");
      }
      fill = call.constant(2).values()[0];
    }
    call.give(Padding.CONSTANT.of(call, x, Shapes.range(x.rank()), pads(call, 1, 1), fill));
  }

  static void mirror(OperatorCall call) {
    OperatorCall.requireUnset("mode", call.options.choice(0));
    Value x = call.moved(0);
    call.give(Padding.REFLECT.of(call, x, Shapes.range(x.rank()), pads(call, 1, 1), 0));
  }

  /** The file has a pair for each axis. These are all the first of them and then the second. */
  private static int[] pads(OperatorCall call, int input, int sign) {
    int[] pairs = call.integers(input);
    int axes = pairs.length / 2;
    if (!Arrays.equals(call.held(input).shape(), new int[] {axes, 2})
        || Arrays.stream(pairs).anyMatch(pad -> pad < 0)) {
      throw call.input(input).refusal("holds no pair of lengths for each axis");
    }
    return call.budget.ints(pairs.length, k -> sign * pairs[k % axes * 2 + k / axes]);
  }

  static void nearest(OperatorCall call) {
    call.takeImages(0);
    Value x = call.moved(0);
    boolean corners = call.options.flag(0);
    float offset = call.options.flag(1) ? 0.5f : 0;
    for (int a = 2; a < 4; a++) {
      int from = x.shape()[a];
      int to = length(call, a);
      float scale = corners && to > 1 ? (from - 1f) / (to - 1) : (float) from / to;
      int[] visited = call.budget.ints(to);
      for (int i = 0; i < to; i++) {
        float at = (i + offset) * scale;
        visited[i] = Math.min(from - 1, corners ? Math.round(at) : (int) at);
      }
      x = call.along(x, a, visited);
    }
    call.give(x);
  }

  private static int length(OperatorCall call, int axis) {
    int[] size = call.integers(1);
    if (size.length != 2 || size[axis - 2] < 1) {
      throw OperatorCall.unsupported("size", Arrays.toString(size));
    }
    return Shapes.dimension(size[axis - 2]);
  }

  /** Its first two options are no longer read by any runtime. */
  static void bilinear(OperatorCall call) {
    call.takeImages(0);
    if (call.options.flag(2) && call.options.flag(3)) {
      throw new Refusal("it has both align_corners and half_pixel_centers");
    }
    ResizeAxis.Mapping mapping =
        call.options.flag(2)
            ? ResizeAxis.Mapping.ALIGN_CORNERS
            : call.options.flag(3) ? ResizeAxis.Mapping.HALF_PIXEL : ResizeAxis.Mapping.ASYMMETRIC;
    Value x = call.moved(0);
    ResizeAxis[] axes = new ResizeAxis[4];
    for (int a = 0; a < 4; a++) {
      int from = x.shape()[a];
      int to = a < 2 ? from : length(call, a);
      axes[a] =
          new ResizeAxis(from, to, (float) to / from, mapping, ResizeAxis.Rounding.FLOOR, 0, 1);
    }
    if (call.isQuantised()) {
      call.delegateIfStoredBut(0);
      call.give(
          IntegerResizing.bilinear(call.integer(Clamp.NONE), call.coded(0), axes[2], axes[3]));
      return;
    }
    call.require(ElementType.FLOAT32);
    call.give(Interpolation.resized(call, x, axes, new Interpolation(false, 0, false, false), 0));
  }

  static void spaceToDepth(OperatorCall call) {
    call.takeImages(0);
    call.give(Layouts.spaceToDepth(call, call.moved(0), call.options.integer(0)));
  }

  static void depthToSpace(OperatorCall call) {
    call.takeImages(0);
    call.give(Layouts.depthToSpace(call, call.moved(0), call.options.integer(0), false));
  }

  /** With its inverse, this is how the converter writes some dilated convolutions. */
  static void spaceToBatch(OperatorCall call) {
    int[] block = block(call);
    int[] axes = Shapes.range(1, 1 + block.length);
    int[] pads = pads(call, 2, 1);
    if (call.lowering.microShapes.mayRun() && Arrays.stream(pads).anyMatch(pad -> pad > 0)) {
      call.refuseOn(Backend.MICRO, "pads with a value that it never sets");
    }
    Value x = Padding.CONSTANT.of(call, call.moved(0), axes, pads, 0);
    for (int a = block.length; a >= 1; a--) {
      int[] shape = x.shape();
      int side = block[a - 1];
      if (shape[a] % side != 0) {
        throw Shapes.mismatch(shape, block);
      }
      int rest = Shapes.size(shape, a + 1, shape.length);
      x =
          call.transposed(x.reshaped(x.size() / (side * rest), side, rest), 1, 0, 2)
              .reshaped(Shapes.with(Shapes.with(shape, a, shape[a] / side), 0, shape[0] * side));
    }
    call.give(x);
  }

  static void batchToSpace(OperatorCall call) {
    int[] block = block(call);
    Value x = call.moved(0);
    for (int a = 1; a <= block.length; a++) {
      int[] shape = x.shape();
      int side = block[a - 1];
      if (shape[0] % side != 0) {
        throw Shapes.mismatch(shape, block);
      }
      int rest = Shapes.size(shape, a + 1, shape.length);
      x =
          call.transposed(x.reshaped(side, x.size() / (side * rest), rest), 1, 0, 2)
              .reshaped(Shapes.with(Shapes.with(shape, a, shape[a] * side), 0, shape[0] / side));
    }
    call.give(
        Padding.CONSTANT.of(call, x, Shapes.range(1, 1 + block.length), pads(call, 2, -1), 0));
  }

  private static int[] block(OperatorCall call) {
    int[] block = call.integers(1);
    Value x = call.held(0).value();
    if (block.length != x.rank() - 2 || x.size() == 0 || Shapes.size(block) == 0) {
      throw Shapes.mismatch(call.held(0).shape(), block);
    }
    return block;
  }
}
