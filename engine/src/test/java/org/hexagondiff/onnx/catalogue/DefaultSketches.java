package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.filled;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;

/** onnxruntime's own operators with every default left out, on shapes at which each one matters. */
final class DefaultSketches extends Sketches {
  private static final Object ZERO = ints(UINT8, 120);

  @Override
  void write() {
    fused();
    attention();
    quantised();
  }

  private void fused() {
    on(17, 1, 2, 4, 4).then("ms:FusedConv", weights(2, 2, 2, 2));
    on(17, 3, 3).then("ms:FusedGemm", weights(3, 3), weights(3), with("activation", "Relu"));
    on(17, 2, 2, 2).then("ms:FusedMatMul", weights(2, 2, 2));
    on(17, 3, 3).then("ms:TransposeMatMul", weights(3, 3));
    on(17, 9).then("ms:QuickGelu");
    // At this size the default epsilon shows.
    Wire.Tensor ids = Sketch.shaped(Sketch.ints(Sketch.INT32, 2, 0, 1, 1), 2, 2);
    Sketch.Weights table = new Sketch.Weights(-1e-5, 1e-5, 3, 4);
    on(17, 2, 2, 4)
        .node("ms:EmbedLayerNormalization", ids, ids, table, table, table, weights(4), weights(4))
        .also("lengths")
        .then("Add", "x");
    on(17, 2, 2, 4)
        .node(
            "ms:EmbedLayerNormalization",
            ids,
            "",
            table,
            table,
            "",
            weights(4),
            weights(4),
            ids,
            ids)
        .also("lengths")
        .node("Cast", "lengths", with("to", Sketch.FLOAT))
        .then("Unsqueeze", Sketch.longs(1))
        .then("Mul", Sketch.resultOf(0))
        .then("Mul", "x");
    on(17, 1, 2, 4).then("Mul", 1e-6).then("ms:SkipLayerNormalization", LAST, weights(4));
    on(17, 1, 2, 4).then("Mul", 1e-6).then("ms:SkipSimplifiedLayerNormalization", LAST, weights(4));
  }

  private void attention() {
    Object heads = with("num_heads", 2);
    Object mask = Sketch.shaped(ints(INT32, 1, 1, 0), 1, 3);
    on(17, 1, 3, 4).then("Tanh").then("ms:Attention", weights(4, 12), weights(12), mask, heads);
    on(17, 1, 3, 4)
        .then("DynamicQuantizeLinear")
        .also("s", "z")
        .then(
            "ms:QAttention", codes(UINT8, 4, 12), weights(12), "s", 0.002, mask, "z", ZERO, heads);
    on(17, 1, 3, 4).then("Tanh").then("ms:MultiHeadAttention", LAST, "x", "", mask, heads);
    on(17, 1, 3, 32)
        .then("Tanh")
        .then(
            "ms:GroupQueryAttention",
            LAST,
            "x",
            "",
            "",
            filled(INT32, 2, 1),
            ints(INT32, 3),
            heads,
            with("kv_num_heads", 2))
        .also("keys", "values");
    on(17, 1, 3, 8).then("ms:RotaryEmbedding", longs(1), weights(5, 2), weights(5, 2));
  }

  private void quantised() {
    Object steps = floats(0.02f, 0.1f, 0.3f);
    Object zeros = ints(UINT8, 9, 100, 250);
    on(13, 3, 3, 3)
        .then("ms:QuantizeLinear", steps, zeros)
        .then("ms:DequantizeLinear", steps, zeros);
    coded(3, 3).then("ms:QGemm", 0.03, ZERO, codes(UINT8, 3, 3), 0.01, ZERO);
    coded(9).then("ms:QLinearLeakyRelu", 0.03, ZERO, 0.00137, ZERO);
    coded(1, 3, 4, 4)
        .then("ms:QLinearAveragePool", 0.03, ZERO, 0.0137, ZERO, list("kernel_shape", 3, 3));
    coded(1, 3, 3, 3).then("ms:QLinearGlobalAveragePool", 0.03, ZERO, 0.0137, ZERO);
    for (int opset : new int[] {11, 13}) {
      coded(2, 2, 3)
          .then("ms:QLinearSoftmax", 0.03, ZERO, 1.0 / 256, ints(UINT8, 0), with("opset", opset));
    }
    Object step = floats(0.002f);
    Object zero = filled(UINT8, 120, 1);
    on(13, 2, 1, 3)
        .then(
            "ms:DynamicQuantizeLSTM",
            codes(UINT8, 1, 3, 8),
            codes(UINT8, 1, 2, 8),
            "",
            "",
            "",
            "",
            "",
            step,
            zero,
            step,
            zero,
            with("hidden_size", 2));
    on(17, 2, 32)
        .then(
            "ms:MatMulNBits",
            codes(UINT8, 3, 2, 8),
            new Sketch.Weights(0.01, 0.03, 3, 2),
            with("K", 32),
            with("N", 3),
            with("block_size", 16));
  }

  private Sketch coded(int... shape) {
    return on(13, shape).then("QuantizeLinear", 0.03, ZERO);
  }
}
