package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.resultOf;

import org.hexagondiff.onnx.Sketch;

/** Activations as people write them by hand, each named after the layer that it should become. */
public enum Spelling {
  GELU_TANH_FACTORED("GeluTanh"),
  GELU_TANH_EXPANDED("GeluTanh"),
  GELU_TANH_BY_SIGMOID("GeluTanh"),
  GELU_BY_ERFC("Gelu"),
  SILU_BY_EXP("Silu"),
  SILU_BY_TANH("Silu"),
  SIGMOID_BY_EXP("Sigmoid"),
  HARD_SWISH_BY_RELU6("HardSwish"),
  MISH("Mish"),
  SOFTSIGN("Softsign");

  public final String layer;

  Spelling(String layer) {
    this.layer = layer;
  }

  /** Writes the nodes into an empty sketch. */
  public Sketch on(Sketch x) {
    return switch (this) {
      case GELU_TANH_FACTORED ->
          x.then("Mul", "x")
              .then("Mul", 0.044715)
              .then("Add", 1)
              .then("Mul", "x")
              .then("Mul", 0.7978846)
              .then("Tanh")
              .then("Add", 1)
              .then("Mul", "x")
              .then("Mul", 0.5);
      case GELU_TANH_EXPANDED ->
          x.then("Mul", "x")
              .then("Mul", 0.0356774)
              .then("Add", 0.7978846)
              .then("Mul", "x")
              .then("Tanh")
              .then("Mul", 0.5)
              .then("Add", 0.5)
              .then("Mul", "x");
      case GELU_TANH_BY_SIGMOID ->
          x.then("Pow", 3)
              .then("Mul", 0.044715)
              .then("Add", "x")
              .then("Mul", 1.5957692)
              .then("Sigmoid")
              .then("Mul", "x");
      case GELU_BY_ERFC ->
          x.then("Neg")
              .then("Mul", 0.70710678)
              .then("Erf")
              .node("Sub", 1, LAST)
              .then("Mul", "x")
              .then("Div", 2);
      case SILU_BY_EXP -> x.then("Neg").then("Exp").then("Add", 1).node("Div", "x", LAST);
      case SILU_BY_TANH -> x.then("Mul", 0.5).then("Tanh").then("Add", 1).then("Mul", resultOf(0));
      case SIGMOID_BY_EXP -> x.then("Neg").then("Exp").then("Add", 1).then("Reciprocal");
      case HARD_SWISH_BY_RELU6 ->
          x.then("Add", 3).then("Relu").then("Min", 6).then("Mul", "x").then("Div", 6);
      case MISH -> x.then("Softplus").then("Tanh").then("Mul", "x");
      case SOFTSIGN -> x.then("Abs").then("Add", 1).node("Div", "x", LAST);
    };
  }
}
