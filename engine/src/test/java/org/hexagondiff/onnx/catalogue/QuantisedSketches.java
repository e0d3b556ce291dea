package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT16;
import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.INT4;
import static org.hexagondiff.onnx.Sketch.INT8;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.UINT4;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.positive;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import org.hexagondiff.onnx.Sketch;

final class QuantisedSketches extends Sketches {
  @Override
  void write() {
    quantisation();
    integerOperators();
  }

  private void quantisation() {
    Object perAxis = floats(0.02f, 0.1f, 0.3f);
    on(10, 9).then("QuantizeLinear", 0.01).then("DequantizeLinear", 0.01);
    on(13, 9)
        .then("QuantizeLinear", 0.01, ints(INT8, 5))
        .then("DequantizeLinear", 0.03, ints(INT8, -7));
    on(13, 9).then("QuantizeLinear", 0.01, ints(INT8, 5)).then("Cast", with("to", FLOAT));
    on(13, 9)
        .then("QuantizeLinear", 0.01, ints(INT8, 5))
        .then("Clip", ints(INT8, -9), ints(INT8, 90))
        .then("DequantizeLinear", 0.01, ints(INT8, 5));
    on(13, 2, 3)
        .then("QuantizeLinear", perAxis, ints(UINT8, 9, 100, 250))
        .then("DequantizeLinear", perAxis, ints(UINT8, 9, 100, 250));
    on(13, 2, 3)
        .then("QuantizeLinear", perAxis, ints(INT8, 1, 2, 3), with("axis", -1))
        .then("Transpose")
        .then("DequantizeLinear", perAxis, ints(INT8, 1, 2, 3), with("axis", 0));
    on(13, 4)
        .then("QuantizeLinear", 0.1, ints(UINT8, 50))
        .then("Pad", longs(1, 1), ints(UINT8, 50))
        .then("Concat", resultOf(0), with("axis", 0))
        .then("DequantizeLinear", 0.1, ints(UINT8, 50));
    on(13, 1, 1, 4)
        .then("QuantizeLinear", 0.1, ints(UINT8, 50))
        .then("MaxPool", list("kernel_shape", 2))
        .then("DequantizeLinear", 0.1, ints(UINT8, 50));
    on(21, 9)
        .then(
            "QuantizeLinear",
            0.01,
            ints(INT16, 0),
            with("output_dtype", INT16),
            with("saturate", 1))
        .then("DequantizeLinear", 0.01);
    on(13, 9)
        .then("ms:QuantizeLinear", 0.1, ints(UINT8, 9))
        .then("ms:DequantizeLinear", 0.1, ints(UINT8, 9));
    on(13, 1, 4).node("DequantizeLinear", codes(INT8, 4, 3), perAxis).node("MatMul", "x", LAST);
    on(13, 2).node("DequantizeLinear", ints(INT32, 2_000_000_011, -5), 1e-9).then("Add", "x");
    on(13, 9)
        .node("QuantizeLinear", weights(9), 0.005, ints(INT8, 3))
        .then("DequantizeLinear", 0.005, ints(INT8, 3))
        .then("Mul", "x");
    for (int type : new int[] {INT4, UINT4}) {
      on(21, 1, 5)
          .node(
              "DequantizeLinear",
              codes(type, 5, 3),
              positive(3, 3),
              with("axis", 0),
              with("block_size", 2))
          .node("MatMul", "x", LAST);
    }
  }

  /** The output scales are not round, since runtimes break a tie either way. */
  private void integerOperators() {
    Object zero = ints(UINT8, 120);
    Object perChannel = floats(0.01f, 0.02f, 0.005f);
    Object bias = ints(INT32, 900, -2000, 7);
    Object zeros = ints(UINT8, 128, 128, 128);
    quantised(1, 2, 4, 4)
        .then(
            "QLinearConv",
            0.03,
            zero,
            codes(UINT8, 3, 2, 2, 2),
            perChannel,
            zeros,
            0.1137,
            zero,
            bias,
            list("pads", 1, 0, 0, 1));
    quantised(2, 4)
        .then("QLinearMatMul", 0.03, zero, codes(UINT8, 4, 3), perChannel, zeros, 0.1137, zero);
    quantised(1, 4)
        .then(
            "ms:QGemm",
            0.03,
            zero,
            codes(UINT8, 3, 4),
            perChannel,
            zeros,
            bias,
            0.1137,
            zero,
            with("transB", 1),
            with("alpha", 0.7));
    quantised(1, 4).then("ms:QGemm", 0.03, zero, codes(UINT8, 4, 3), perChannel, zeros, bias);
    quantised(2, 3).then("ms:QLinearAdd", 0.03, zero, resultOf(0), 0.013, zero, 0.037, zero);
    quantised(2, 3).then("ms:QLinearMul", 0.03, zero, codes(UINT8, 3), 0.013, zero, 0.037, zero);
    quantised(1, 2, 3, 4)
        .then(
            "ms:QLinearAveragePool",
            0.03,
            zero,
            0.0137,
            zero,
            list("kernel_shape", 3, 3),
            with("channels_last", 0));
    quantised(1, 2, 3, 3)
        .then("ms:QLinearGlobalAveragePool", 0.03, zero, 0.0137, zero, with("channels_last", 0));
    quantised(9).then("ms:QLinearLeakyRelu", 0.03, zero, 0.0137, zero, with("alpha", 0.2));
    quantised(9).then("Identity").then("ms:QLinearLeakyRelu", 0.0313, zero, 1, zero);
    quantised(9).then("ms:QLinearSigmoid", 0.03, zero, 0.0041, ints(UINT8, 0));
    quantised(1, 4)
        .then(
            "ms:QLinearSoftmax",
            0.03,
            zero,
            1.0 / 256,
            ints(UINT8, 0),
            with("opset", 13),
            with("axis", -1));
    quantised(3)
        .node(
            "ms:QLinearConcat",
            0.0137,
            zero,
            resultOf(0),
            0.03,
            zero,
            resultOf(0),
            0.02,
            zero,
            with("axis", 0));
  }

  private Sketch quantised(int... shape) {
    return on(13, shape).then("QuantizeLinear", 0.03, ints(UINT8, 120));
  }
}
