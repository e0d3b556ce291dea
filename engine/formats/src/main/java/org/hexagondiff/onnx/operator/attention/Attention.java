package org.hexagondiff.onnx.operator.attention;

import java.util.List;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;

/** ONNX's Attention, with grouped heads, masks and a cache of past keys. */
final class Attention implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Attributes attributes = call.attributes;
    boolean flat = call.value(0).rank() == 3;
    Value queries = heads(call, 0, "q_num_heads", flat);
    Value fresh = heads(call, 1, "kv_num_heads", flat);
    Value keys = cached(call, 4, fresh);
    Value values = cached(call, 5, heads(call, 2, "kv_num_heads", flat));
    int precision = attributes.integer("softmax_precision", ElementType.FLOAT32.code());
    if (!ElementType.of(precision).isWide() && precision != queries.type().code()) {
      throw Attributes.unsupported("softmax_precision", ElementType.of(precision).toString());
    }
    if (attributes.number("scale", 1) == 0) {
      throw Attributes.disputed("a scale of 0");
    }
    double cap = attributes.number("softcap", 0);
    boolean causal = attributes.flag("is_causal", false);
    // The standard caps the scores and then masks them; onnxruntime masks them first.
    if (cap != 0 && (causal || call.has(3) || call.has(6))) {
      throw Attributes.disputed("softcap with a mask");
    }
    // With one query, onnxruntime hides no key.
    if (causal && queries.shape()[2] == 1 && fresh.shape()[2] > 1) {
      throw Attributes.disputed("is_causal with one query and several keys");
    }
    Value products = Heads.scores(call, queries, keys, cap);
    Value scores =
        call.has(3) ? Heads.biased(call, products, mask(call, keys.shape()[2])) : products;

    if (causal) {
      scores = Heads.causal(call, scores, keys.shape()[2] - fresh.shape()[2]);
    }
    if (call.opset >= 24 && call.has(6)) {
      scores = unpadded(call, scores, causal);
    }
    Computed weights = Heads.weights(call, scores);
    call.addOutput(call.outputCount > 1 ? keys : null);
    call.addOutput(call.outputCount > 2 ? values : null);
    // Releases of ONNX differ on what the other modes give.
    int mode = attributes.integer("qk_matmul_output_mode", 0);
    call.addOutput(
        call.outputCount < 4
            ? null
            : mode == 3 ? weights : mode == 0 && cap == 0 ? products : null);
    Value result = Heads.mixed(call, weights, values);
    return flat ? Heads.merged(call, result) : result;
  }

  private static Value heads(NodeCall call, int index, String count, boolean flat) {
    Value x = call.value(index);
    if (flat) {
      return Heads.split(call, x, call.attributes.integer(count));
    }
    Heads.requireRank(x, 4);
    call.attributes.require(count, x.shape()[1]);
    return x;
  }

  private static Value cached(NodeCall call, int past, Value fresh) {
    return call.has(past) ? call.joined(List.of(call.value(past), fresh), 2) : fresh;
  }

  private static Value mask(NodeCall call, int keys) {
    Value mask = call.value(3);
    if (mask.shape()[Shapes.axis(-1, mask.rank())] != keys) {
      throw Attributes.disputed("a mask that is shorter than the keys");
    }
    if (mask.type() != ElementType.BOOL) {
      return mask;
    }
    return StepFunctions.apply(
        call.budget,
        call.constant(3),
        ElementType.FLOAT32,
        (j, allowed) -> allowed == 0 ? Double.NEGATIVE_INFINITY : 0);
  }

  private static Value unpadded(NodeCall call, Value scores, boolean causal) {
    int[] lengths = call.integers(6);
    if (causal) {
      throw Attributes.disputed("is_causal with nonpad_kv_seqlen");
    }
    if (lengths.length != scores.shape()[0]) {
      throw Shapes.mismatch(scores.shape(), call.value(6).shape());
    }
    return Heads.masked(
        call, scores, Double.NEGATIVE_INFINITY, (batch, query, key) -> key < lengths[batch]);
  }
}
