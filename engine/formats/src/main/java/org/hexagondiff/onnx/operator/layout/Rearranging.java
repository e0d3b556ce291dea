package org.hexagondiff.onnx.operator.layout;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Layouts;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Operators that copy elements of one tensor. */
enum Rearranging implements OnnxOperator {
  TRANSPOSE,
  EXPAND,
  GATHER,
  SLICE,
  SPLIT,
  TRILU,
  TILE,
  SPACE_TO_DEPTH,
  DEPTH_TO_SPACE;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    return switch (this) {
      case TRANSPOSE -> transpose(call, x);
      case EXPAND -> expand(call, x);
      case GATHER -> {
        int axis = Shapes.axis(call.attributes.integer("axis", 0), x.rank());
        yield Layouts.gathered(call, x, axis, call.integers(1), call.value(1).shape());
      }
      case SLICE -> slice(call, x);
      case SPLIT -> split(call, x);
      case TRILU -> triangle(call, x);
      case TILE -> Layouts.tiled(call, x, call.integers(1));
      case SPACE_TO_DEPTH -> Layouts.spaceToDepth(call, x, call.attributes.integer("blocksize"));
      case DEPTH_TO_SPACE -> {
        String mode = call.attributes.text("mode", "DCR");
        if (!mode.equals("DCR") && !mode.equals("CRD")) {
          throw Attributes.unsupported("mode", mode);
        }
        yield Layouts.depthToSpace(
            call, x, call.attributes.integer("blocksize"), mode.equals("CRD"));
      }
    };
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.size() > (varying.contains(0) ? 1 : 0) ? "at computed positions" : null;
  }

  private static Value transpose(NodeCall call, Value x) {
    int rank = x.rank();
    int[] reversed = new int[rank];
    for (int a = 0; a < rank; a++) {
      reversed[a] = rank - 1 - a;
    }
    int[] order = call.attributes.integers("perm", reversed);
    int[] sorted = order.clone();
    Arrays.sort(sorted);
    if (!Arrays.equals(sorted, Shapes.range(rank))) {
      throw new Refusal("perm does not list each of the " + rank + " axes once");
    }
    return call.transposed(x, order);
  }

  private static Value expand(NodeCall call, Value x) {
    int[] shape = call.integers(1);
    Shapes.size(shape);
    return call.broadcast(x, Shapes.broadcast(x.shape(), shape));
  }

  private static Value slice(NodeCall call, Value x) {
    int[] starts = call.integers("starts", 1, 10);
    int[] ends = call.integers("ends", 2, 10);
    int count = starts.length;
    Shapes.requireRank(count);
    int[] axes = call.integers("axes", 3, 10, Shapes.range(count));
    int[] steps = call.opset >= 10 && call.has(4) ? call.integers(4) : Shapes.filled(count, 1);
    if (ends.length != count || axes.length != count || steps.length != count) {
      throw new Refusal("starts, ends, axes and steps differ in length");
    }
    Shapes.marked(axes, x.rank());
    Indexing indexing = new Indexing(call.budget, x.shape());
    for (int i = 0; i < count; i++) {
      int axis = Shapes.axis(axes[i], x.rank());
      int length = x.shape()[axis];
      long step = steps[i];
      if (step == 0) {
        throw new Refusal("a step is 0");
      }
      if (step < 0 && ends[i] == Integer.MAX_VALUE) {
        throw Attributes.disputed("a negative step towards the largest integer");
      }
      int last = step > 0 ? length : length - 1;
      int start = position(starts[i], length, 0, last);
      int end = position(ends[i], length, step > 0 ? 0 : -1, last);
      long taken = Math.max(0, -Math.floorDiv(start - end, step));
      indexing.walk(axis, start, steps[i], (int) taken);
    }
    return call.rearranged(x, indexing);
  }

  private static int position(int index, int length, int least, int greatest) {
    return Math.min(greatest, Math.max(least, index < 0 ? index + length : index));
  }

  private static Value split(NodeCall call, Value x) {
    int axis = Shapes.axis(call.attributes.integer("axis", 0), x.rank());
    int length = x.shape()[axis];
    int parts = call.outputCount;
    int[] even = Shapes.filled(parts, (length + parts - 1) / parts);
    if (call.opset >= 18 && call.attributes.has("num_outputs")) {
      call.attributes.require("num_outputs", parts);
      even[parts - 1] = length - even[0] * (parts - 1);
    }
    int[] lengths = call.integers("split", 1, 13, even);
    long total = 0;
    for (int part : lengths) {
      total += Shapes.dimension(part);
    }
    if (lengths.length != parts || total != length) {
      throw new Refusal("an axis of length " + length + " does not split into its outputs");
    }
    for (int i = 1, start = lengths[0]; i < parts; start += lengths[i++]) {
      call.addOutput(call.slice(x, axis, start, lengths[i]));
    }
    return call.slice(x, axis, 0, lengths[0]);
  }

  private static Value triangle(NodeCall call, Value value) {
    Value x = value instanceof Computed computed ? call.computed(computed) : value;
    int rows = x.shape()[Shapes.axis(-2, x.rank())];
    int columns = x.shape()[x.rank() - 1];
    boolean upper = call.attributes.flag("upper", true);
    double diagonal = call.has(1) ? call.scalar(1) : 0;
    int[] sources = call.budget.ints(x.size());
    for (int j = 0; j < sources.length; j++) {
      int above = j % columns - j / columns % rows;
      sources[j] = (upper ? above >= diagonal : above <= diagonal) ? j : -1;
    }
    return call.selected(x, x.shape(), sources);
  }
}
