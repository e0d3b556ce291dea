package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.filled;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.Arrays;
import java.util.Random;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;
import org.hexagondiff.tensor.Shapes;

/** Attention, rotary positions and the fused norms, on random shapes and attributes. */
final class AttentionSketches extends Sketches {
  private final Random random = new Random(11);
  private int batch;
  private int tokens;
  private int heads;
  private int groups;
  private int size;

  @Override
  void write() {
    for (int i = 0; i < RANDOM_MODELS / 3; i++) {
      batch = random.nextInt(1, 3);
      tokens = random.nextInt(2, 5);
      groups = random.nextInt(1, 3);
      heads = groups * random.nextInt(1, 3);
      size = 2 * random.nextInt(1, 4);
      standard();
      cached();
      projecting();
      quantised();
      multiHead();
      groupQuery();
      rotary();
      skipNorms();
    }

    on(23, 1, 1, 3, 2).then("Attention", "x", "x", with("softmax_precision", FLOAT));
    on(23, 1, 1, 3, 2).then("Attention", "x", "x").also("", "", "w").node("Identity", "w");
    on(23, 1, 1, 3, 2)
        .then("Attention", "x", "x", with("qk_matmul_output_mode", 3), with("is_causal", 1))
        .also("", "", "w")
        .node("Identity", "w");
    on(24, 2, 1, 3, 2).then("Attention", "x", "x", "", "", "", longs(2, 3));
  }

  /** Results 0, 1 and 2 are small queries, keys and values, as [batch, token, feature]. */
  private Sketch projected(int opset, int... widths) {
    Sketch sketch = on(opset, batch, tokens, 3);
    for (int width : widths) {
      sketch.node("MatMul", "x", new Sketch.Weights(-0.3, 0.3, 3, width));
    }
    return sketch;
  }

  private void standard() {
    projected(23, heads * size, groups * size, groups * 3)
        .node(
            "Attention",
            resultOf(0),
            resultOf(1),
            resultOf(2),
            mask(tokens),
            with("q_num_heads", heads),
            with("kv_num_heads", groups),
            with("is_causal", random.nextInt(2)),
            maybe("scale", 0.7));
    on(23, batch, heads, tokens, size).then("Attention", "x", "x", with("softcap", 1.5));
  }

  private void cached() {
    int past = random.nextInt(1, 3);
    on(23 + random.nextInt(2), batch, heads, tokens, size)
        .then("Tanh")
        .then(
            "Attention",
            LAST,
            "x",
            mask(past + tokens),
            weights(batch, heads, past, size),
            weights(batch, heads, past, size),
            with("is_causal", random.nextInt(2)))
        .also("keys", "values");
  }

  private Object mask(int keys) {
    return switch (random.nextInt(4)) {
      case 0 -> "";
      case 1 -> weights(tokens, keys);
      case 2 -> weights(batch, 1, tokens, keys);
      default -> flags(BOOL, tokens, keys);
    };
  }

  /** Random flags, of which the first in each row is set. */
  private Wire.Tensor flags(int type, int... shape) {
    int[] flags = new int[Shapes.size(shape)];
    Arrays.setAll(flags, j -> j % shape[shape.length - 1] == 0 ? 1 : random.nextInt(2));
    return Sketch.shaped(ints(type, flags), shape);
  }

  private Object padding() {
    return switch (random.nextInt(4)) {
      case 0 -> "";
      case 1 -> Sketch.shaped(ints(INT32, random.ints(batch, 1, tokens + 1).toArray()), batch);
      case 2 -> flags(INT32, batch, tokens);
      default -> flags(INT32, batch, tokens, tokens);
    };
  }

  private Object scoreBias() {
    return random.nextBoolean() ? "" : weights(1, heads, tokens, tokens);
  }

  private void projecting() {
    int width = heads * size;
    boolean uneven = random.nextBoolean();
    int all = 2 * width + (uneven ? heads : width);
    on(17, batch, tokens, 3)
        .then(
            "ms:Attention",
            new Sketch.Weights(-0.3, 0.3, 3, all),
            weights(all),
            padding(),
            "",
            scoreBias(),
            with("num_heads", heads),
            uneven ? list("qkv_hidden_sizes", width, width, heads) : Sketch.NOTHING,
            maybe("unidirectional", 1),
            maybe("scale", 0.7),
            maybe("mask_filter_value", -3.0));
  }

  private void quantised() {
    int all = 3 * heads * size;
    on(17, batch, tokens, 3)
        .then("DynamicQuantizeLinear")
        .also("s", "z")
        .then(
            "ms:QAttention",
            codes(UINT8, 3, all),
            weights(all),
            "s",
            0.002,
            padding(),
            "z",
            ints(UINT8, 120),
            with("num_heads", heads),
            maybe("unidirectional", 1),
            maybe("scale", 0.7),
            maybe("mask_filter_value", -3.0));
  }

  private void multiHead() {
    int width = heads * size;
    projected(17, width, width, heads)
        .node(
            "ms:MultiHeadAttention",
            resultOf(0),
            resultOf(1),
            resultOf(2),
            random.nextBoolean() ? "" : weights(2 * width + heads),
            padding(),
            scoreBias(),
            with("num_heads", heads),
            maybe("unidirectional", 1),
            maybe("scale", 0.7),
            maybe("mask_filter_value", -3.0));
  }

  private void groupQuery() {
    boolean packed = random.nextBoolean();
    boolean turned = random.nextBoolean();
    int length = 16;
    Object table = turned ? weights(tokens, length / 2) : "";
    Sketch sketch =
        packed
            ? projected(17, (heads + 2 * groups) * length)
            : projected(17, heads * length, groups * length, groups * length);
    sketch
        .node(
            "ms:GroupQueryAttention",
            resultOf(0),
            packed ? "" : resultOf(1),
            packed ? "" : resultOf(2),
            "",
            "",
            filled(INT32, tokens - 1, batch),
            ints(INT32, tokens),
            table,
            table,
            with("num_heads", heads),
            with("kv_num_heads", groups),
            turned ? with("do_rotary", 1) : Sketch.NOTHING,
            maybe("rotary_interleaved", 1),
            maybe("scale", 0.3),
            maybe("softcap", 1.5))
        .also("keys", "values");
  }

  private void rotary() {
    int pairs = random.nextInt(1, size / 2 + 1);
    Object turned = 2 * pairs < size ? with("rotary_embedding_dim", 2 * pairs) : Sketch.NOTHING;
    Object positions =
        Sketch.shaped(longs(random.longs((long) batch * tokens, 0, 7).toArray()), batch, tokens);
    Object table = weights(7, pairs);
    Object rows = weights(batch, tokens, pairs);
    Object count = with("num_heads", heads);
    on(23, batch, heads, tokens, size)
        .then("RotaryEmbedding", table, table, positions, turned, maybe("interleaved", 1));
    on(23, batch, tokens, heads * size)
        .then("RotaryEmbedding", rows, rows, count, turned, maybe("interleaved", 1));
    on(17, batch, heads, tokens, size)
        .then(
            "ms:RotaryEmbedding", positions, table, table, count, turned, maybe("interleaved", 1));
    on(17, batch, tokens, heads * size)
        .then(
            "ms:RotaryEmbedding",
            longs(2),
            weights(7, size / 2),
            weights(7, size / 2),
            maybe("interleaved", 1));
  }

  private void skipNorms() {
    int width = size + 1;
    Object row = weights(width);
    Object bias = random.nextBoolean() ? row : "";
    on(17, batch, tokens, width)
        .then("Tanh")
        .then("ms:SkipLayerNormalization", "x", row, row, bias, maybe("epsilon", 0.1));
    on(17, batch, tokens, width)
        .then(
            "ms:SkipSimplifiedLayerNormalization",
            weights(tokens, width),
            row,
            bias,
            maybe("epsilon", 0.1))
        .also("", "", "sum")
        .then("Add", "sum");
  }

  private Object maybe(String name, Object value) {
    return random.nextBoolean() ? with(name, value) : Sketch.NOTHING;
  }
}
