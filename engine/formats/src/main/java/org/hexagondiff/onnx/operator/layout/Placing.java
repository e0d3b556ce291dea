package org.hexagondiff.onnx.operator.layout;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Joining;
import org.hexagondiff.lowering.Update;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Operators that take or place elements where constant indices or conditions say. */
enum Placing implements OnnxOperator {
  WHERE,
  GATHER_ELEMENTS,
  GATHER_ND,
  SCATTER_ELEMENTS,
  SCATTER_ND,
  TENSOR_SCATTER;

  @Override
  public Value lower(NodeCall call) {
    if (this == WHERE || this == TENSOR_SCATTER) {
      return this == WHERE ? where(call) : cached(call);
    }
    Value data = call.value(0);
    int[] shape = call.value(1).shape();
    int[] places;
    if (this == GATHER_ELEMENTS || this == SCATTER_ELEMENTS) {
      places = alongAxis(call, data.shape(), shape);
    } else {
      int batch = this == GATHER_ND ? call.attributes.integer("batch_dims", 0) : 0;
      int depth = Shapes.tupleLength(data.shape(), shape, batch);
      places = slices(call, data.shape(), batch, depth);
      shape =
          Shapes.spliced(data.shape(), 0, Arrays.copyOf(shape, shape.length - 1), batch + depth);
    }
    if (this == GATHER_ELEMENTS || this == GATHER_ND) {
      return call.selected(data, shape, places);
    }
    if (!Arrays.equals(shape, call.value(2).shape())) {
      throw Shapes.mismatch(shape, call.value(2).shape());
    }
    return scattered(
        call, data, call.value(2), places, call.attributes.choice("reduction", Update.NONE));
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    if (this == WHERE) {
      return varying.contains(0) ? "on a computed condition" : null;
    }
    return this != TENSOR_SCATTER && varying.contains(1) ? "at computed positions" : null;
  }

  private static Value where(NodeCall call) {
    Value yes = call.value(1);
    Value no = call.value(2);
    int[] shape =
        Shapes.broadcast(Shapes.broadcast(yes.shape(), no.shape()), call.value(0).shape());
    Constant condition = call.constant(0).spread(call.budget, shape);
    int[] first = Indexing.broadcast(call.budget, yes.shape(), shape);
    int[] second = Indexing.broadcast(call.budget, no.shape(), shape);
    for (int j = 0; j < first.length; j++) {
      (condition.at(j) != 0 ? second : first)[j] = -1;
    }
    return Joining.overlaid(call, shape, yes, first, no, second);
  }

  private static Value scattered(
      NodeCall call, Value data, Value updates, int[] places, Update reduction) {
    Value result = data;
    int[] shape = data.shape();
    int[] waiting = Shapes.range(places.length);
    // Each round gives an element at most one update.
    while (waiting.length > 0) {
      int[] taken = call.budget.ints(data.size());
      Arrays.fill(taken, -1);
      int left = 0;
      for (int update : waiting) {
        if (taken[places[update]] < 0) {
          taken[places[update]] = update;
        } else if (reduction == Update.NONE) {
          throw Attributes.disputed("an index that repeats");
        } else {
          waiting[left++] = update;
        }
      }
      waiting = Arrays.copyOf(waiting, left);
      int[] kept = call.budget.ints(data.size(), j -> taken[j] < 0 ? j : -1);
      Value combined = reduction.of(call, result, call.selected(updates, shape, taken));
      Arrays.setAll(taken, j -> kept[j] < 0 ? j : -1);
      result = Joining.overlaid(call, shape, result, kept, combined, taken);
    }
    return result;
  }

  /** For each index, the flat place that has its own coordinates but for one axis. */
  private static int[] alongAxis(NodeCall call, int[] data, int[] shape) {
    int axis = Shapes.axis(call.attributes.integer("axis", 0), data.length);
    Indexing indexing = new Indexing(call.budget, data);
    for (int a = 0; a < data.length; a++) {
      if (shape.length != data.length || (a != axis && shape[a] > data[a])) {
        throw Shapes.mismatch(data, shape);
      }
      indexing.walk(a, 0, a == axis ? 0 : 1, shape[a]);
    }
    int[] indices = call.integers(1);
    int[] places = indexing.sources();
    int stride = Shapes.size(data, axis + 1, data.length);
    for (int j = 0; j < places.length; j++) {
      places[j] += Shapes.index(indices[j], data[axis]) * stride;
    }
    return places;
  }

  /** The flat places of the slices that tuples of {@code depth} indices name. */
  private static int[] slices(NodeCall call, int[] data, int batch, int depth) {
    int[] indices = call.integers(1);
    int tuples = indices.length / depth;
    int length = Shapes.size(data, batch + depth, data.length);
    int[] places = call.budget.ints((long) tuples * length);
    for (int t = 0; t < tuples; t++) {
      int slice = t / (tuples / Shapes.size(data, 0, batch));
      for (int a = 0; a < depth; a++) {
        slice = slice * data[batch + a] + Shapes.index(indices[t * depth + a], data[batch + a]);
      }
      for (int i = 0; i < length; i++) {
        places[t * length + i] = slice * length + i;
      }
    }
    return places;
  }

  /** Writes new tokens into each sequence's cache of keys or values, from a constant place on. */
  private static Value cached(NodeCall call) {
    Value cache = call.value(0);
    Value update = call.value(1);
    int[] shape = cache.shape();
    int axis = Shapes.axis(call.attributes.integer("axis", -2), shape.length);
    String mode = call.attributes.text("mode", "linear");
    if (!mode.equals("linear") && !mode.equals("circular")) {
      throw Attributes.unsupported("mode", mode);
    }
    int room = shape[axis];
    if (axis == 0
        || update.rank() != shape.length
        || update.shape()[axis] > room
        || !Arrays.equals(shape, Shapes.with(update.shape(), axis, room))) {
      throw Shapes.mismatch(shape, update.shape());
    }
    int tokens = update.shape()[axis];
    int[] starts = call.has(2) ? call.integers(2) : call.budget.ints(shape[0]);
    int last = mode.equals("linear") ? room - tokens : Integer.MAX_VALUE - 1 - tokens;
    if (starts.length != shape[0] || Arrays.stream(starts).anyMatch(at -> at < 0 || at > last)) {
      throw new Refusal("write_indices must give each sequence a place inside its cache");
    }
    int stride = Shapes.size(shape, axis + 1, shape.length);
    int[] places = call.budget.ints(update.size());
    for (int j = 0; j < places.length; j++) {
      int token = (starts[j / (places.length / shape[0])] + j / stride % tokens) % room;
      places[j] = (j / stride / tokens * room + token) * stride + j % stride;
    }
    return scattered(call, cache, update, places, Update.NONE);
  }
}
