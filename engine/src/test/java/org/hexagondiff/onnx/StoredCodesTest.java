package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.positive;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.protobuf.ByteString;
import java.util.Random;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.model.Choices;
import org.hexagondiff.tensor.ElementType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Large weights of 8 bits stay bytes, and are the numbers that a list of integers gives. */
class StoredCodesTest {
  @ParameterizedTest
  @CsvSource({"MatMul,INT8,1", "MatMul,UINT8,0", "Gemm,INT8,0", "Gemm,UINT8,1", "Conv,UINT8,0"})
  void bytesMeanWhatIntegersDo(String operator, ElementType type, int axis) {
    Graph bytes = graph(operator, type, axis, true);
    Graph integers = graph(operator, type, axis, false);
    Numbers kept = ((Layer.Affine) bytes.layer(bytes.output())).numbers();
    assertEquals(((Layer.Affine) integers.layer(integers.output())).numbers(), kept);
    assertEquals(kept.length(), kept.bytes());
    double[] input = new Random(2).doubles(bytes.inputSize()).toArray();
    assertArrayEquals(
        new Evaluator(integers).evaluate(input), new Evaluator(bytes).evaluate(input), 1e-6);
  }

  private static Graph graph(String operator, ElementType type, int axis, boolean raw) {
    int[] shape = operator.equals("Conv") ? new int[] {128, 120, 3, 3} : new int[] {300, 450};
    Wire.Tensor codes = codes(type, raw, shape);
    Wire.Tensor zeros = codes(type, raw, shape[axis]);
    Sketch sketch =
        operator.equals("Conv")
            ? new Sketch(17, 1, shape[1], 4, 4)
            : new Sketch(17, 1, shape[operator.equals("Gemm") ? 1 : 0]);
    sketch.node("DequantizeLinear", codes, positive(shape[axis]), zeros, with("axis", axis));
    if (operator.equals("Gemm")) {
      sketch.node(operator, "x", LAST, with("transB", 1));
    } else {
      sketch.node(operator, "x", LAST);
    }
    return OnnxReader.read(Sketch.bytes(sketch.model()), Choices.NONE).graph();
  }

  private static Wire.Tensor codes(ElementType type, boolean raw, int... shape) {
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(type.code());
    int size = 1;
    for (int length : shape) {
      tensor.addDims(length);
      size *= length;
    }
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    for (int i = 0; !raw && i < size; i++) {
      tensor.addInts(type == ElementType.INT8 ? bytes[i] : Byte.toUnsignedInt(bytes[i]));
    }
    return (raw ? tensor.setRaw(ByteString.copyFrom(bytes)) : tensor).build();
  }
}
