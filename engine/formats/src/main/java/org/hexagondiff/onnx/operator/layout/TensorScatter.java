package org.hexagondiff.onnx.operator.layout;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Writes new tokens into each sequence's cache of keys or values, from a constant place on. */
final class TensorScatter implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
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
    return Placing.scattered(call, cache, update, places, "none");
  }
}
