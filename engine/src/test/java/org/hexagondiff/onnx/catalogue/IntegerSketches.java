package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.Random;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;

/** Weights are unsigned here: without VNNI, onnxruntime saturates sums of signed ones. */
final class IntegerSketches extends Sketches {
  private final Random random = new Random(5);

  @Override
  void write() {
    quantised(9);
    quantised(9).node("Identity", "s");
    quantised(9).node("Identity", "z");
    quantised(2, 7).then("DequantizeLinear", "s", "z");
    on(13, 7)
        .then("Mul", 0)
        .then("DynamicQuantizeLinear")
        .also("s", "z")
        .then("DequantizeLinear", "s", "z");
    quantised(1, 5).then("MatMulInteger", codes(UINT8, 5, 3), "z").then("Cast", with("to", FLOAT));
    rescaled(quantised(3, 3).then("MatMulInteger", LAST, "z", "z"), "s");
    on(13, 2, 5)
        .then("QuantizeLinear", 0.04, ints(UINT8, 100))
        .then("ms:MatMulIntegerToFloat", codes(UINT8, 5, 3), 0.04, 0.01, ints(UINT8, 100));
    Wire.Tensor zero = ints(UINT8, 100);
    on(13, 2, 600)
        .then("QuantizeLinear", 0.125, zero)
        .then("MatMulInteger", codes(UINT8, 600, 2), zero)
        .then("Add", ints(Sketch.INT32, 5, -70_000))
        .then("Cast", with("to", FLOAT));
    on(13, 1, 2, 3, 3)
        .then("QuantizeLinear", 0.04, zero)
        .then("ConvInteger", codes(UINT8, 2, 2, 2, 2), zero)
        .then("Add", Sketch.shaped(ints(Sketch.INT32, 5, -7), 2, 1, 1))
        .then("Div", ints(Sketch.INT32, 64))
        .then("Cast", with("to", FLOAT));
    scalesOfAnySign();
    for (int i = 0; i < RANDOM_MODELS / 4; i++) {
      products();
      convolution();
    }
    for (int i = 0; i < RANDOM_MODELS; i++) {
      blocks();
    }
  }

  private void scalesOfAnySign() {
    Wire.Tensor blocks = Sketch.shaped(Sketch.floats(-0.25f, 0, 0.5f, -0.0625f), 2, 2);
    on(21, 1, 32)
        .node(
            "DequantizeLinear",
            codes(Sketch.INT4, 32, 2),
            blocks,
            with("axis", 0),
            with("block_size", 16))
        .node("MatMul", "x", LAST);
    Wire.Tensor scales = Sketch.floats(-0.02f, 0.5f, -1);
    Wire.Tensor zeros = ints(UINT8, 100, 3, 7);
    on(13, 4, 3).then("QuantizeLinear", scales, zeros).then("DequantizeLinear", scales, zeros);
    on(13, 1, 1, 8)
        .then("Round")
        .then("QuantizeLinear", -2, ints(UINT8, 1))
        .then("MaxPool", list("kernel_shape", 2))
        .then("DequantizeLinear", -0.5, ints(UINT8, 1));
    on(13, 4).then("QuantizeLinear", 0.5).then("DequantizeLinear", 0).then("QuantizeLinear", 1);
  }

  private Sketch quantised(int... shape) {
    return on(13, shape).then("DynamicQuantizeLinear").also("s", "z");
  }

  private static void rescaled(Sketch integer, Object scale) {
    integer.then("Cast", with("to", FLOAT)).node("Mul", "s", scale).then("Mul", resultOf(2));
  }

  private void products() {
    int inner = random.nextInt(1, 9);
    int columns = random.nextInt(2, 5);
    int[] shape = random.nextBoolean() ? new int[] {1, inner} : new int[] {2, 3, inner};
    int[] each = random.nextBoolean() ? new int[] {columns} : new int[0];
    Wire.Tensor weights = codes(UINT8, inner, columns);
    Wire.Tensor zeros = codes(UINT8, each);
    Sketch.Weights scales = new Sketch.Weights(0.001, 0.004, each);
    Object bias = random.nextBoolean() ? weights(columns) : "";
    rescaled(quantised(shape).then("MatMulInteger", weights, "z", zeros), scales);
    quantised(shape).then("ms:MatMulIntegerToFloat", weights, "s", scales, "z", zeros, bias);
    on(13, shape).then("Relu").then("ms:DynamicQuantizeMatMul", weights, scales, zeros, bias);
  }

  private void convolution() {
    int groups = random.nextInt(1, 3);
    int pad = random.nextInt(2);
    Sketch sketch = quantised(1, 2 * groups, random.nextInt(3, 6), 4);
    sketch.then(
        "ConvInteger",
        codes(UINT8, 2, 2, random.nextInt(1, 4), 2),
        "z",
        ints(UINT8, 120),
        with("group", groups),
        list("pads", pad, pad, 0, pad),
        list("strides", random.nextInt(1, 3), 1));
    rescaled(sketch, random.nextBoolean() ? 0.002 : new Sketch.Weights(0.001, 0.004, 2, 1, 1));
  }

  private void blocks() {
    int block = 16 << random.nextInt(2);
    int inner = random.nextInt(1, 80);
    int columns = random.nextInt(1, 5);
    int blocks = (inner - 1) / block + 1;
    int bits = 4;
    Object zeros =
        switch (random.nextInt(bits == 4 ? 3 : 2)) {
          case 0 -> "";
          case 1 -> codes(UINT8, columns, (blocks * bits + 7) / 8);
          default -> new Sketch.Weights(6, 9, columns, blocks);
        };
    double scale = 0.5 / (1 << bits);
    on(17, random.nextInt(1, 3), random.nextInt(1, 3), inner)
        .then(
            "ms:MatMulNBits",
            codes(UINT8, columns, blocks, block * bits / 8),
            new Sketch.Weights(-scale, scale, columns, blocks),
            zeros,
            "",
            random.nextBoolean() ? weights(columns) : "",
            with("K", inner),
            with("N", columns),
            with("bits", bits),
            with("block_size", block));
  }
}
