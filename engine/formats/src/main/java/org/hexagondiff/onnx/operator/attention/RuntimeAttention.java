package org.hexagondiff.onnx.operator.attention;

import java.util.Arrays;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.integer.IntegerProduct;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** onnxruntime's attention operators, on a whole sequence with no cache of past keys. */
enum RuntimeAttention implements OnnxOperator {
  /** With its own projection to queries, keys and values. */
  PROJECTING,
  /** The same with a projection of codes. */
  QUANTISED,
  MULTI_HEAD,
  GROUP_QUERY;

  @Override
  public Value lower(NodeCall call) {
    int heads = call.attributes.integer("num_heads");
    return Heads.merged(
        call,
        switch (this) {
          case PROJECTING, QUANTISED -> projecting(call, heads);
          case MULTI_HEAD -> multiHead(call, heads);
          case GROUP_QUERY -> groupQuery(call, heads);
        });
  }

  private Value projecting(NodeCall call, int heads) {
    call.attributes.require("do_rotary", 0);
    call.attributes.require("past_present_share_buffer", 0);
    call.attributes.irrelevant("rotary_embedding_dim");
    Heads.requireRank(call.value(0), 3);
    Heads.requireRank(call.value(1), 2);
    Value products =
        this == PROJECTING
            ? null
            : call.apply(
                IntegerProduct.SCALED_MAT_MUL,
                call.value(0),
                call.value(1),
                call.optional(3),
                call.value(4),
                call.optional(6),
                call.optional(7));
    int width = call.value(1).shape()[1];
    Value bias = call.has(2) ? call.broadcast(call.value(2), new int[] {width}) : null;
    int[] sizes = call.attributes.integers("qkv_hidden_sizes", Shapes.filled(3, width / 3));
    if (sizes.length != 3 || Arrays.stream(sizes).asLongStream().sum() != width) {
      throw new Refusal(width + " features do not split into queries, keys and values");
    }
    Value[] parts = new Value[3];
    for (int i = 0, start = 0; i < parts.length; start += sizes[i++]) {
      // Each part has a projection of its own, as in the model that was fused.
      Value part =
          products != null
              ? Heads.features(call, products, start, sizes[i])
              : MatrixProducts.of(
                  call, call.value(0), Heads.features(call, call.value(1), start, sizes[i]));
      part = bias == null ? part : call.plus(part, Heads.features(call, bias, start, sizes[i]));
      parts[i] = Heads.split(call, part, heads);
    }
    return attended(call, parts, this == PROJECTING ? 3 : 5);
  }

  private Value multiHead(NodeCall call, int heads) {
    Value[] parts = new Value[3];
    int start = 0;
    for (int i = 0; i < parts.length; i++) {
      Value x = call.value(i);
      if (i > 0 && x.rank() == 4 && !call.has(3)) {
        parts[i] = x;
        continue;
      }
      Heads.requireRank(x, 3);
      if (call.has(3)) {
        x = Heads.biased(call, x, Heads.features(call, call.value(3), start, x.shape()[2]));
      }
      start += x.shape()[2];
      parts[i] = Heads.split(call, x, heads);
    }
    return attended(call, parts, 4);
  }

  private Value attended(NodeCall call, Value[] parts, int mask) {
    Value scores = Heads.scores(call, parts[0], parts[1], 0);
    double penalty = call.attributes.number("mask_filter_value", -10_000);
    if (call.has(mask)) {
      scores = Heads.masked(call, scores, penalty, padding(call, mask, scores.shape()));
    }
    if (this != QUANTISED && call.has(5)) {
      scores = Heads.biased(call, scores, call.value(5));
    }
    if (call.attributes.flag("unidirectional", false)) {
      if (scores.shape()[2] != scores.shape()[3]) {
        throw Attributes.disputed("unidirectional attention with more or fewer keys than queries");
      }
      if (call.has(mask) && GraphBuilder.isBottom(penalty)) {
        requireFirstKeys(padding(call, mask, scores.shape()), scores.shape());
      }
      scores = Heads.causal(call, scores, 0);
    }
    return Heads.mixed(call, Heads.weights(call, scores), parts[2]);
  }

  /** The kernel hides later keys by the lowest float32, which such a penalty would equal. */
  private static void requireFirstKeys(Heads.Visibility padding, int[] scores) {
    for (int row = 0; row < scores[0] * scores[2]; row++) {
      int query = row % scores[2];
      boolean sees = false;
      for (int key = 0; key <= query && !sees; key++) {
        sees = padding.allows(row / scores[2], query, key);
      }
      if (!sees) {
        throw Attributes.disputed(
            "a mask_filter_value of -1e38 or less where a query sees only padding");
      }
    }
  }

  /** A mask holds each sequence's length, or a flag for each key, or for each query and key. */
  private static Heads.Visibility padding(NodeCall call, int index, int[] scores) {
    int[] mask = call.integers(index);
    int[] shape = call.value(index).shape();
    int queries = scores[2];
    int keys = scores[3];
    if (Arrays.equals(shape, new int[] {scores[0]})) {
      return (batch, query, key) -> key < mask[batch];
    }
    if (Arrays.equals(shape, new int[] {scores[0], keys})) {
      return (batch, query, key) -> mask[batch * keys + key] > 0;
    }
    if (Arrays.equals(shape, new int[] {scores[0], queries, keys})) {
      return (batch, query, key) -> mask[(batch * queries + query) * keys + key] > 0;
    }
    throw new Refusal("a mask of shape " + Arrays.toString(shape) + " is not supported");
  }

  private static Value groupQuery(NodeCall call, int heads) {
    Attributes attributes = call.attributes;
    int groups = attributes.integer("kv_num_heads");
    Value first = call.value(0);
    Heads.requireRank(first, 3);
    int tokens = first.shape()[1];
    requireWholePrompt(call, tokens);
    Value[] parts = new Value[3];
    int size = (int) (first.shape()[2] / Math.max(1, heads + 2L * groups));
    for (int i = 0, start = 0; i < parts.length; i++) {
      int count = i == 0 ? heads : groups;
      Value x = call.has(1) ? call.value(i) : Heads.features(call, first, start, count * size);
      start += count * size;
      parts[i] = Heads.split(call, x, count);
    }
    boolean interleaved = attributes.flag("rotary_interleaved", false);
    if (attributes.flag("do_rotary", false)) {
      int[] positions = Rotary.counted(call, first.shape()[0], tokens, 0);
      Value cosines = Rotary.rows(call, call.value(7), positions);
      Value sines = Rotary.rows(call, call.value(8), positions);
      parts[0] = Rotary.rotated(call, parts[0], cosines, sines, interleaved);
      parts[1] = Rotary.rotated(call, parts[1], cosines, sines, interleaved);
    }
    if (attributes.integer("smooth_softmax", -1) > 0) {
      throw Attributes.unsupported("smooth_softmax", "1");
    }
    // Releases of onnxruntime differ by one on a window's width, so it must cover the sequence.
    int window = attributes.integer("local_window_size", -1);
    if (window != -1 && window < tokens) {
      throw Attributes.disputed("a local window shorter than the sequence");
    }
    attributes.require("qk_output", 0);
    Value scores = Heads.scores(call, parts[0], parts[1], attributes.number("softcap", 0));
    return Heads.mixed(call, Heads.weights(call, Heads.causal(call, scores, 0)), parts[2]);
  }

  private static void requireWholePrompt(NodeCall call, int tokens) {
    boolean past =
        (call.has(3) && call.value(3).size() > 0) || (call.has(4) && call.value(4).size() > 0);
    if (past
        || call.scalar(6) != tokens
        || Arrays.stream(call.integers(5)).anyMatch(last -> last != tokens - 1)) {
      throw new Refusal("only a whole prompt is supported, with no padding and no past keys");
    }
  }
}
