package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;
import org.hexagondiff.onnx.Sketch;

final class ActivationSketches extends Sketches {
  @Override
  void write() {
    activations();
    others();
    spellings();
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

  private void others() {
    for (String kind :
        "Softsign ThresholdedRelu Elu Celu Selu Shrink Mish Erf Sign Atan Sinh Cosh Asinh Exp Sin Cos"
            .split(" ", -1)) {
      on(20, 12).then(kind);
    }
    for (String kind : List.of("Tan", "Asin", "Acos", "Atanh")) {
      on(20, 12).then("Softsign").then(kind);
    }
    on(20, 9).then("Div", 0.25).then("Round");
    on(20, 9)
        .node("Div", 3, 127)
        .node("QuantizeLinear", "x", Sketch.LAST)
        .then("DequantizeLinear", Sketch.resultOf(0));
    on(20, 9).then("Abs").then("Add", 1.5).then("Acosh").then("Log");
    for (double alpha : new double[] {0.3, 2.5, -1.5}) {
      for (String kind : List.of("ThresholdedRelu", "Elu", "Celu")) {
        on(20, 12).then(kind, with("alpha", alpha));
      }
      on(20, 12).then("Selu", with("alpha", alpha), with("gamma", 0.7));
      on(20, 12).then("Shrink", with("lambd", alpha), with("bias", 0.4));
    }
    for (String kind : List.of("Affine", "ScaledTanh", "ParametricSoftplus")) {
      on(9, 9).then(kind, with("alpha", 1.7), with("beta", 0.6));
    }
    on(13, 2, 3, 4).then("Relu").then("Hardmax");
    on(13, 2, 3, 4).then("Relu").then("Hardmax", with("axis", 1));
    on(11, 2, 3, 2).then("Hardmax");
    on(13, 3, 1).then("Hardmax");
  }

  private void spellings() {
    for (Spelling spelling : Spelling.values()) {
      spelling.on(on(13, 9));
    }
    // Terms that cancel round in float32, so this is no SiLU.
    on(13, 9).then("Add", 30).then("Sub", 30).then("Sigmoid").then("Mul", "x");
    on(13, 9).then("Sigmoid").then("Add", 50).then("Sub", 50).then("Mul", "x");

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
}
