package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.DOUBLE;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT16;
import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.INT4;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.INT8;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.UINT4;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.positive;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.ArrayList;
import java.util.List;

/** Valid models that between them use every operator, attribute and change of opset. */
final class Samples {
  private final List<Sketch> all = new ArrayList<>();

  private Samples() {}

  static List<Sketch> all() {
    Samples samples = new Samples();
    samples.products();
    samples.arithmetic();
    samples.windows();
    samples.reductions();
    samples.activations();
    samples.spellings();
    samples.rearrangements();
    samples.constants();
    samples.quantisation();
    samples.integerOperators();
    samples.fused();
    return samples.all;
  }

  private Sketch on(int opset, int... shape) {
    Sketch sketch = new Sketch(opset, shape);
    all.add(sketch);
    return sketch;
  }

  private void products() {
    on(8, -1, 4).then("Gemm", weights(4, 3), weights(3));
    on(11, 1, 4).then("Gemm", weights(3, 4), with("transB", 1));
    on(13, 4, 1)
        .then(
            "Gemm", weights(4, 3), 0.5, with("transA", 1), with("alpha", 0.3), with("beta", -2.0));
    on(13, 2, 4).then("Gemm", weights(4, 3), weights(2, 1), with("alpha", 0.3));
    on(13, 2, 4).then("Gemm", weights(4, 3), weights(1, 3));
    on(13, 4, 2).node("Gemm", weights(3, 4), "x", weights(3, 2), with("alpha", 2.5));
    on(13, 1, 4).then("Gemm", weights(4, 4), "x", with("beta", 0.7));
    on(13, 4).then("MatMul", weights(4, 3));
    on(13, 4).node("MatMul", weights(3, 4), "x");
    on(13, 2, 3, 4).then("MatMul", weights(4, 5)).then("Add", weights(5)).then("Relu");
    on(13, 2, 4).then("MatMul", weights(4));
    on(13, 2, 4).then("MatMul", weights(1, 1, 4, 3));
    on(13, 2, 4, 3).node("MatMul", weights(5, 4), "x");
    on(13, 2, 4, 3).node("MatMul", weights(4), "x");
  }

  private void arithmetic() {
    for (String kind : List.of("Add", "Sub", "Mul", "Div", "Max", "Min", "Sum")) {
      on(13, 2, 3).then(kind, positive(3));
      on(13, 2, 1).then(kind, positive(4, 1, 3));
    }
    for (String kind : List.of("Add", "Sub", "Mul", "Max", "Min")) {
      on(13, 2, 3).node(kind, weights(2, 1), "x");
      on(13, 2, 3).then(kind, "x");
    }
    for (String kind : List.of("Add", "Sub", "Max", "Min")) {
      on(13, 3, 1).then("Transpose").then("Tanh").then(kind, "x");
    }
    on(13, 5).then("Tanh").then("Sum", "x", weights(5));
    on(13, 5).then("Neg").then("Pow", 2).then("Pow", 1);
    on(8, 1, 3, 2, 2)
        .then(
            "BatchNormalization",
            weights(3),
            weights(3),
            weights(3),
            positive(3),
            with("spatial", 1));
    on(15, 2, 3)
        .then(
            "BatchNormalization",
            weights(3),
            weights(3),
            weights(3),
            positive(3),
            with("epsilon", 0.3),
            with("momentum", 0.1),
            with("training_mode", 0));
  }

  private void windows() {
    on(9, 1, 2, 5, 6).then("Conv", weights(3, 2, 2, 3));
    on(11, 1, 4, 7, 6)
        .then(
            "Conv",
            weights(6, 2, 3, 2),
            weights(6),
            with("group", 2),
            list("strides", 2, 1),
            list("dilations", 1, 2),
            list("pads", 1, 0, 2, 3),
            list("kernel_shape", 3, 2));
    on(17, 1, 2, 9).then("Conv", weights(3, 2, 3), list("strides", 2), list("pads", 2, 1));
    on(17, 1, 2, 4, 4)
        .then("Pad", longs(0, 0, 1, 2, 0, 0, 0, 1))
        .then("Conv", weights(2, 2, 3, 3), list("pads", 1, 1, 1, 1));
    on(17, 1, 4, 4, 2)
        .then("Transpose", list("perm", 0, 3, 1, 2))
        .then("Conv", weights(3, 2, 2, 2))
        .then("Transpose", list("perm", 0, 2, 3, 1))
        .then("Add", weights(3))
        .then("Relu");
    for (String mode : List.of("SAME_UPPER", "SAME_LOWER", "VALID", "NOTSET")) {
      Object padding = with("auto_pad", mode);
      on(17, 1, 2, 6, 5).then("Conv", weights(2, 2, 3, 2), list("strides", 2, 1), padding);
      on(17, 1, 2, 6, 6).then("Conv", weights(2, 2, 1, 1), list("strides", 2, 2), padding);
      for (String kind : List.of("MaxPool", "AveragePool")) {
        on(17, 1, 2, 6, 5).then(kind, list("kernel_shape", 3, 2), list("strides", 2, 1), padding);
      }
    }
    for (String kind : List.of("MaxPool", "AveragePool")) {
      on(13, 1, 2, 1, 1).then(kind, list("kernel_shape", 3, 3), list("pads", 1, 1, 1, 1));
      on(8, 2, 2, 4, 5).then(kind, list("kernel_shape", 3, 3), list("pads", 1, 2, 0, 1));
      on(12, 1, 2, 7).then(kind, list("kernel_shape", 2), list("strides", 2), with("ceil_mode", 1));
      on(19, 1, 1, 6, 7).then(kind, list("kernel_shape", 2, 3), list("dilations", 3, 2));
      on(19, 1, 1, 5, 6)
          .then(
              kind,
              list("kernel_shape", 3, 3),
              list("strides", 2, 2),
              list("pads", 1, 1, 1, 1),
              with("ceil_mode", 1));
    }
    on(12, 1, 1, 4, 4)
        .then("MaxPool", list("kernel_shape", 2, 2), with("storage_order", 1))
        .also("unused");
    on(11, 1, 2, 4, 5)
        .then(
            "AveragePool",
            list("kernel_shape", 3, 3),
            list("pads", 1, 2, 0, 1),
            with("count_include_pad", 1));
    on(19, 1, 1, 6, 6)
        .then(
            "AveragePool",
            list("kernel_shape", 3, 3),
            list("strides", 2, 2),
            list("pads", 1, 1, 1, 1),
            with("count_include_pad", 1),
            with("ceil_mode", 1));
  }

  private void reductions() {
    on(13, 1, 2, 3, 3).then("GlobalAveragePool");
    on(13, 1, 2, 3, 2, 2).then("GlobalMaxPool");
    for (String kind : List.of("ReduceMean", "ReduceMax", "ReduceSum")) {
      on(11, 2, 3, 4).then(kind, list("axes", -1, 0));
      on(11, 2, 3).then(kind, with("keepdims", 0));
      on(18, 2, 3, 4).then(kind, longs(1), with("keepdims", 0));
      on(18, 2, 3).then(kind, longs(), with("noop_with_empty_axes", 1));
    }
    on(13, 2, 3).then("ReduceSum", longs(0));
    on(17, 2, 3).then("ReduceMean", list("axes", 0));
  }

  private void activations() {
    for (String kind :
        List.of(
            "Relu",
            "Abs",
            "Tanh",
            "Sigmoid",
            "Softplus",
            "HardSwish",
            "LeakyRelu",
            "HardSigmoid",
            "Gelu",
            "Clip",
            "Identity",
            "Dropout")) {
      on(20, 12).then(kind);
    }
    on(20, 9).then("Gelu", with("approximate", "tanh"));
    on(9, 9).then("LeakyRelu", with("alpha", -0.4)).then("Relu").then("Relu");
    on(9, 9).then("HardSigmoid", with("alpha", 0.7), with("beta", 0.1));
    on(9, 9).then("PRelu", floats(0.2f));
    on(16, 1, 3, 2, 2).then("PRelu", weights(3, 1, 1));
    on(9, 9).then("Clip", with("min", -0.5), with("max", 1.5));
    on(9, 9).then("Clip", with("max", 0.5));
    on(11, 9).then("Clip", 0.25);
    on(11, 9).then("Clip", "", -0.25);
    on(13, 9).then("Clip", 1, -1);
    on(13, 9).then("Clip", -1e30, 1);
    on(13, 9).then("Clip", -1, Float.POSITIVE_INFINITY);
    on(10, 4).then("Dropout", with("ratio", 0.5)).also("mask");
    on(13, 4).then("Dropout", 0.5, ints(BOOL, 0), with("seed", 3));
    for (String kind : List.of("Softmax", "LogSoftmax")) {
      for (int classes : new int[] {1, 2, 3, 7, 10}) {
        on(13, 1, classes).then(kind);
      }
      on(11, 1, 2, 3).then(kind);
      on(13, 1, 5, 1).then(kind, with("axis", 1)).then("Tanh");
    }
  }

  private void spellings() {
    on(13, 9).then("Sigmoid").then("Mul", "x");
    on(13, 9).then("Mul", 1.702).then("Sigmoid").node("Mul", "x", LAST).then("Mul", weights(9));
    on(13, 9).then("HardSigmoid", with("alpha", 1.0 / 6)).then("Mul", "x");
    on(13, 9).then("HardSigmoid").then("Mul", "x");
    on(13, 9).then("Add", 3).then("Clip", 0, 6).then("Mul", "x").then("Div", 6);
    on(9, 9)
        .then("Add", 3)
        .then("Clip", with("min", 0.0), with("max", 6.0))
        .then("Div", 6)
        .then("Mul", "x");
    on(13, 9)
        .then("Div", Math.sqrt(2))
        .then("Erf")
        .then("Add", 1)
        .then("Mul", "x")
        .then("Mul", 0.5);
    on(13, 9)
        .then("Mul", 0.5)
        .node("Mul", 0.7, "x")
        .then("Erf")
        .then("Add", 1)
        .then("Mul", resultOf(0));
    on(13, 9).then("Mul", 0.7).then("Erf").then("Mul", 0.5).then("Add", 0.5).then("Mul", "x");
    on(13, 9)
        .then("Pow", 3)
        .then("Mul", 0.044715)
        .then("Add", "x")
        .then("Mul", 0.7978)
        .then("Tanh")
        .then("Add", 1)
        .then("Mul", 0.5)
        .then("Mul", "x");
    on(13, 9)
        .then("Mul", "x")
        .then("Mul", "x")
        .node("Mul", 0.044715, LAST)
        .node("Add", "x", LAST)
        .then("Mul", 0.7978)
        .then("Tanh")
        .then("Add", 1)
        .then("Mul", "x")
        .then("Mul", 0.5);
  }

  private void rearrangements() {
    on(13, 2, 3, 4).then("Reshape", longs(0, -1, 2));
    on(14, 2, 3).then("Reshape", longs(3, 2), with("allowzero", 1));
    for (int axis : new int[] {0, 2, 3, -1}) {
      on(13, 2, 3, 4).then("Flatten", with("axis", axis));
    }
    on(9, 2, 3, 4).then("Flatten");
    on(11, 1, 3, 1).then("Squeeze", list("axes", -1)).then("Unsqueeze", list("axes", 3, 0));
    on(13, 1, 3, 1).then("Squeeze", longs(0)).then("Unsqueeze", longs(-1, 1));
    on(13, 1, 3, 1).then("Squeeze");
    on(13, 2, 3, 4).then("Transpose");
    on(13, 2, 3, 4)
        .then("Transpose", list("perm", 1, 2, 0))
        .then("Flatten", with("axis", 0))
        .then("MatMul", weights(24, 2));
    on(13, 3, 1).then("Expand", longs(2, 1, 4));
    on(13, 3, 4).then("Gather", index(-1));
    on(13, 3, 4, 2)
        .then(
            "Gather",
            longs(3, 0, 0, -2).toBuilder().clearDims().addDims(2).addDims(2).build(),
            with("axis", 1));
    on(9, 4, 5).then("Slice", list("starts", 1), list("ends", 99));
    on(9, 4, 5).then("Slice", list("starts", -3), list("ends", -1), list("axes", 1));
    on(13, 4, 5)
        .then(
            "Slice",
            longs(-1, 0),
            longs(-Long.MAX_VALUE, Long.MAX_VALUE),
            longs(-1, 0),
            longs(-2, 3));
    on(13, 4, 5).then("Slice", longs(9, 1), longs(0, 4), "", longs(-1, 1));
    on(11, 2, 5)
        .then("Split", list("split", 2, 3), with("axis", 1))
        .also("b")
        .node("Concat", "b", LAST, with("axis", -1));
    on(13, 5, 2).then("Split", longs(1, 4)).also("b").node("Relu", "b");
    on(13, 4, 2).then("Split").also("b").then("Sub", "b");
    on(18, 7)
        .then("Split", with("num_outputs", 3))
        .also("b", "c")
        .node("Concat", "c", "b", with("axis", 0));
    on(13, 2, 3)
        .then("Relu")
        .then("Concat", weights(2, 1), "x", weights(2, 0), "x", with("axis", 1));
    on(9, 2, 3).then("Pad", list("pads", 1, 0, 0, 2), with("value", 1.5));
    on(13, 3, 4).then("Pad", longs(-1, 2, 1, -2), -2);
    on(18, 3, 4).then("Pad", longs(1, 2), "", longs(-1));
    for (String mode : List.of("edge", "reflect", "wrap")) {
      on(19, 3, 4).then("Pad", longs(1, 2, 2, 1), with("mode", mode));
    }
  }

  private void constants() {
    on(13, -1, 2, 3)
        .then("Shape")
        .then("Gather", index(0))
        .then("Unsqueeze", longs(0))
        .then("Concat", longs(-1), with("axis", 0))
        .node("Reshape", "x", LAST);
    on(15, 2, 3, 4)
        .then("Shape", with("start", -2), with("end", 9))
        .then("Mul", longs(2, 1))
        .node("Reshape", "x", LAST);
    on(13, 7).then("Size").then("Neg").then("Div", index(2)).node("Gather", "x", LAST);
    on(13, 6).node("Range", index(5), index(0), index(-2)).node("Gather", "x", LAST);
    on(13, 1, 3)
        .node("Equal", longs(2, -1), longs(-1))
        .node("Where", LAST, longs(1), longs(2, -1))
        .node("Expand", "x", LAST);
    on(13, 3)
        .then("Shape")
        .then("ConstantOfShape", with("value", floats(2)))
        .then("Sqrt")
        .then("Mul", "x");
    on(13, 3).then("Shape").then("ConstantOfShape").then("Add", "x");
    on(13, 2).node("Constant", with("value", floats(1, 2))).then("Add", "x");
    on(13, 2)
        .node("Constant", with("value_float", 3.0))
        .then("Pow", 0.5)
        .then("Pow", 2)
        .then("Mul", "x");
    on(13, 2).node("Constant", with("value_floats", new float[] {1, 2})).then("Sub", "x");
    on(13, 2).node("Constant", with("value_int", 1)).node("Gather", "x", LAST);
    on(13, 2).node("Constant", list("value_ints", 2, 1)).node("Reshape", "x", LAST);
    on(15, 2).node("CastLike", longs(2, 3), "x").then("Mul", "x");
    on(13, 3).node("Cast", floats(-1.7f, 1.9f), with("to", INT64)).node("Gather", "x", LAST);
    on(13, 3).node("Div", weights(3), 3).then("Sub", weights(3)).then("Add", "x");
    on(13, 1, 3).node("Mul", weights(3, 2), weights(3, 2)).node("MatMul", "x", LAST);
    on(13, 3).then("Cast", with("to", DOUBLE)).then("Cast", with("to", FLOAT));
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

  private void fused() {
    for (String activation : List.of("Relu", "Tanh", "Sigmoid")) {
      on(13, 1, 2, 3, 3)
          .then(
              "ms:FusedConv", weights(2, 2, 1, 1), weights(2), "x", with("activation", activation));
      on(13, 1, 4).then("ms:FusedGemm", weights(4, 3), weights(3), with("activation", activation));
    }
    for (String activation : List.of("Clip", "HardSigmoid")) {
      on(13, 1, 2, 3, 3)
          .then(
              "ms:FusedConv",
              weights(2, 2, 2, 2),
              with("activation", activation),
              with("activation_params", new float[] {0.2f, 0.6f}));
    }
    on(13, 1, 4)
        .then(
            "ms:FusedGemm",
            weights(4, 5),
            weights(5),
            with("activation", "LeakyRelu"),
            with("activation_alpha", 0.2));
    on(13, 4, 2)
        .then(
            "ms:FusedMatMul",
            weights(3, 4),
            with("transA", 1),
            with("transB", 1),
            with("alpha", 0.3));
    on(13, 9).then("ms:Gelu");
    on(13, 2, 4).then("ms:BiasGelu", weights(4));
    on(13, 2, 4).then("ms:FastGelu", weights(4));
    on(13, 9).then("ms:QuickGelu", with("alpha", 1.3));
  }
}
