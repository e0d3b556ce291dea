package org.hexagondiff.onnx.operator.attention;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** RotaryEmbedding: turns pairs of features by angles that depend on the token's position. */
enum Rotary implements OnnxOperator {
  STANDARD,
  /** onnxruntime's, which takes the positions first and may count on from a single one. */
  RUNTIME;

  @Override
  public Value lower(NodeCall call) {
    Attributes attributes = call.attributes;
    Value x = call.value(0);
    int cache = this == STANDARD ? 1 : 2;
    Value cosines = call.value(cache);
    Value sines = call.value(cache + 1);
    int pairs = cosines.shape()[Shapes.axis(-1, cosines.rank())];
    int count = attributes.integer("num_heads", 0);
    if (this == RUNTIME) {
      attributes.require("is_packed_batching", 0);
      if (attributes.number("scale", 1) != 1) {
        throw Attributes.disputed("a scale other than 1");
      }
      count = count == 0 && x.rank() == 3 ? x.shape()[2] / Math.max(1, 2 * pairs) : count;
    }
    Value heads = x.rank() == 3 ? Heads.split(call, x, count) : x;
    Heads.requireRank(heads, 4);
    int turned = attributes.integer("rotary_embedding_dim", 0);
    if ((turned == 0 ? heads.shape()[3] : turned) != 2 * pairs) {
      throw Shapes.mismatch(heads.shape(), cosines.shape());
    }
    if (this == RUNTIME || call.has(3)) {
      int[] positions = call.integers(this == RUNTIME ? 1 : 3);
      if (this == RUNTIME && positions.length == 1) {
        positions = counted(call, heads.shape()[0], heads.shape()[2], positions[0]);
      }
      cosines = rows(call, cosines, positions);
      sines = rows(call, sines, positions);
    }
    Value result = rotated(call, heads, cosines, sines, attributes.flag("interleaved", false));
    return x.rank() == 3 ? Heads.merged(call, result) : result;
  }

  static int[] counted(NodeCall call, int batch, int tokens, int first) {
    int[] positions = call.budget.ints((long) batch * tokens, j -> first + j % tokens);
    return positions;
  }

  static Value rows(NodeCall call, Value table, int[] positions) {
    Heads.requireRank(table, 2);
    for (int position : positions) {
      if (position < 0 || position >= table.shape()[0]) {
        throw new Refusal("position " + position + " is outside a table of " + table.shape()[0]);
      }
    }
    return call.along(table, 0, positions);
  }

  /**
   * The tables have a row for each sequence and token. Features past their pairs stay as they are.
   */
  static Value rotated(NodeCall call, Value x, Value cosines, Value sines, boolean interleaved) {
    int[] shape = x.shape();
    int pairs = cosines.shape()[cosines.rank() - 1];
    int[] table = {shape[0], 1, shape[2], pairs};
    if (cosines.size() != Shapes.size(table) || !Arrays.equals(cosines.shape(), sines.shape())) {
      throw Shapes.mismatch(shape, cosines.shape());
    }
    int[] angles = call.budget.ints(2L * pairs);
    int[] partners = call.budget.ints(angles.length);
    double[] signs = call.budget.doubles(angles.length);
    for (int i = 0; i < angles.length; i++) {
      angles[i] = interleaved ? i / 2 : i % pairs;
      partners[i] = interleaved ? i ^ 1 : (i + pairs) % angles.length;
      signs[i] = partners[i] > i ? -1 : 1;
    }
    Value own = Heads.features(call, x, 0, angles.length);
    Value swapped = call.rearranged(x, new Indexing(call.budget, shape).visit(3, partners));
    Indexing spread = new Indexing(call.budget, table).visit(3, angles);
    Value signed =
        call.times(
            call.rearranged(sines, spread),
            new Constant(sines.type(), new int[] {signs.length}, signs));
    Value turned =
        call.plus(call.times(own, call.rearranged(cosines, spread)), call.times(swapped, signed));
    int rest = shape[3] - angles.length;
    return rest == 0
        ? turned
        : call.joined(List.of(turned, Heads.features(call, x, angles.length, rest)), 3);
  }
}
