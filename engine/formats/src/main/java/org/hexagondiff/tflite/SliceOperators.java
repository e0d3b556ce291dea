package org.hexagondiff.tflite;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Layouts;
import org.hexagondiff.lowering.litert.Clamp;
import org.hexagondiff.lowering.litert.IntegerConversion;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that take parts of a tensor. */
final class SliceOperators {
  private SliceOperators() {}

  static void slice(OperatorCall call) {
    Value x = call.moved(0);
    int[] begin = forEachAxis(call, 1, x);
    int[] size = forEachAxis(call, 2, x);
    Indexing indexing = new Indexing(call.budget, x.shape());
    for (int a = 0; a < x.rank(); a++) {
      int rest = x.shape()[a] - begin[a];
      if (begin[a] < 0 || rest < 0 || size[a] < -1 || size[a] > rest) {
        throw new Refusal("it reads past the ends of the shape " + Arrays.toString(x.shape()));
      }
      indexing.walk(a, begin[a], 1, size[a] == -1 ? rest : size[a]);
    }
    call.give(call.rearranged(x, indexing));
  }

  private static int[] forEachAxis(OperatorCall call, int input, Value x) {
    int[] entries = call.integers(input);
    if (entries.length != x.rank()) {
      throw call.input(input)
          .refusal("has " + entries.length + " entries for " + x.rank() + " axes");
    }
    return entries;
  }

  static void strided(OperatorCall call) {
    OperatorCall.requireUnset("ellipsis_mask", call.options.integer(2));
    OperatorCall.requireUnset("new_axis_mask", call.options.integer(3));
    OperatorCall.requireUnset("offset", call.options.choice(5));
    Value x = call.moved(0);
    int[] begin = forEachAxis(call, 1, x);
    int[] end = forEachAxis(call, 2, x);
    int[] strides = forEachAxis(call, 3, x);
    boolean[] dropped = new boolean[x.rank()];
    Indexing indexing = new Indexing(call.budget, x.shape());
    for (int a = 0; a < x.rank(); a++) {
      int length = x.shape()[a];
      int stride = strides[a];
      boolean fromEdge = isSet(call, 0, a);
      dropped[a] = isSet(call, 4, a);
      if (stride == 0 || (dropped[a] && stride < 0)) {
        throw OperatorCall.unsupported("strides", Arrays.toString(strides));
      }
      if (dropped[a]) {
        indexing.walk(a, Shapes.index(fromEdge ? 0 : begin[a], length), 1, 1);
        continue;
      }
      int far = stride > 0 ? Integer.MAX_VALUE : -Integer.MAX_VALUE;
      int start = clamped(fromEdge ? -far : begin[a], length, stride);
      int stop = clamped(isSet(call, 1, a) ? far : end[a], length, stride);
      indexing.walk(a, start, stride, Math.max(0, -Math.floorDiv(start - stop, stride)));
    }
    call.give(call.rearranged(x, indexing).reshaped(Shapes.without(indexing.shape(), dropped)));
  }

  private static boolean isSet(OperatorCall call, int mask, int axis) {
    return (call.options.integer(mask) >> axis & 1) != 0;
  }

  private static int clamped(int index, int length, int stride) {
    int least = stride > 0 ? 0 : -1;
    return Math.max(least, Math.min(length + least, index < 0 ? index + length : index));
  }

  static void split(OperatorCall call) {
    Value x = call.moved(1);
    int axis = Shapes.axis(call.integer(0), x.rank());
    int count = call.operator.outputs().length;
    parts(call, x, axis, Shapes.filled(count, x.shape()[axis] / count));
  }

  static void splitBySizes(OperatorCall call) {
    Value x = call.moved(0);
    int axis = Shapes.axis(call.integer(2), x.rank());
    int[] sizes = call.integers(1);
    int rest = x.shape()[axis] - Arrays.stream(sizes).sum() - 1;
    Arrays.setAll(sizes, k -> sizes[k] == -1 ? rest : sizes[k]);
    parts(call, x, axis, sizes);
  }

  private static void parts(OperatorCall call, Value x, int axis, int[] sizes) {
    if (sizes.length != call.options.integer(0)
        || Arrays.stream(sizes).mapToLong(Shapes::dimension).sum() != x.shape()[axis]) {
      throw new Refusal("its parts do not add up to an axis of length " + x.shape()[axis]);
    }
    int start = 0;
    for (int size : sizes) {
      call.give(call.slice(x, axis, start, size));
      start += size;
    }
  }

  static void unpack(OperatorCall call) {
    Value x = call.moved(0);
    int axis = Shapes.axis(call.options.integer(1), x.rank());
    int count = call.operator.outputs().length;
    if (call.options.integer(0) != count || x.shape()[axis] != count) {
      throw new Refusal("it has " + count + " outputs for an axis of length " + x.shape()[axis]);
    }
    for (int k = 0; k < count; k++) {
      call.give(Layouts.gathered(call, x, axis, new int[] {k}, new int[0]));
    }
  }

  static void gather(OperatorCall call) {
    OperatorCall.requireUnset("batch_dims", call.options.integer(1));
    Value x = call.moved(0);
    int[] indices = call.integers(1);
    if (Arrays.stream(indices).anyMatch(index -> index < 0)) {
      throw call.input(1).refusal("has a negative index");
    }
    int axis = Shapes.axis(call.options.integer(0), x.rank());
    call.give(Layouts.gathered(call, x, axis, indices, call.held(1).shape()));
  }

  /** The converter gives this node's output a scale of its own, which no kernel reads. */
  static void reverse(OperatorCall call) {
    Value x =
        call.isQuantised()
            ? IntegerConversion.copied(call.integer(Clamp.NONE), call.coded(0))
            : call.moved(0);
    boolean[] reversed = Shapes.marked(call.integers(1), x.rank());
    Indexing indexing = new Indexing(call.budget, x.shape());
    for (int a = 0; a < x.rank(); a++) {
      if (reversed[a]) {
        indexing.walk(a, x.shape()[a] - 1, -1, x.shape()[a]);
      }
    }
    call.give(call.rearranged(x, indexing));
  }
}
