package org.hexagondiff.onnx.operator.quantised;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.lowering.Quantization;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.activation.Parametric;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.layout.LayoutOperators;
import org.hexagondiff.onnx.operator.linear.LinearOperators;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.onnx.operator.normalisation.Softmax;
import org.hexagondiff.onnx.operator.reduction.Reduce;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;

/** The QOperator forms: dequantise the inputs, apply the real operator, quantise the result. */
enum QLinear implements OnnxOperator {
  CONV,
  MAT_MUL,
  GEMM,
  ADD,
  MUL,
  CONCAT,
  AVERAGE_POOL,
  GLOBAL_AVERAGE_POOL,
  LEAKY_RELU,
  SIGMOID,
  SOFTMAX;

  @Override
  public Value lower(NodeCall call) {
    return switch (this) {
      case CONV -> output(call, conv(call), 6);
      case MAT_MUL ->
          output(call, MatrixProducts.of(call, input(call, 0, -2), input(call, 3, -1)), 6);
      case GEMM -> call.has(7) ? output(call, gemm(call), 7) : gemm(call);
      case ADD -> binary(call, new Binary(Folding.ADD));
      case MUL -> binary(call, new Binary(Folding.MULTIPLY));
      case CONCAT -> concat(call);
      case AVERAGE_POOL -> averaged(call);
      case GLOBAL_AVERAGE_POOL -> pooled(call, new Reduce(Aggregate.MEAN, true));
      case LEAKY_RELU -> unary(call, Parametric.LEAKY_RELU);
      case SIGMOID -> unary(call, Parametric.SIGMOID);
      case SOFTMAX -> softmax(call);
    };
  }

  /** Dequantises the input that its scale and zero point follow. */
  private static Value input(NodeCall call, int index, int axis) {
    Value codes = call.value(index);
    Grid grid = QuantizeLinear.grid(call, index + 1, codes.type(), codes.shape(), axis, 0);
    return Quantization.dequantized(call, codes, grid, ElementType.FLOAT32);
  }

  private static Value input(NodeCall call, int index) {
    call.scalar(index + 1);
    return input(call, index, 0);
  }

  private static Value output(NodeCall call, Value real, int scale) {
    call.scalar(scale);
    ElementType precision = call.value(scale).type();
    if (!precision.isWide()) {
      throw Attributes.disputed("an output scale of " + precision);
    }
    ElementType codes = call.value(call.has(scale + 1) ? scale + 1 : 0).type();
    return Quantization.quantized(
        call, real, QuantizeLinear.grid(call, scale, codes, real.shape(), 0, 0), precision, true);
  }

  /** The bias counts in steps of the product of the two inputs' scales. */
  private static Constant bias(NodeCall call, int index) {
    if (!call.has(index)) {
      return Constant.scalar(0);
    }
    Constant steps =
        Folding.MULTIPLY.apply(call.budget, Constant.scalar(call.scalar(1)), call.exact(4));
    return Folding.MULTIPLY.apply(call.budget, steps, call.exact(index));
  }

  private static Value conv(NodeCall call) {
    return call.apply(Sliding.CONV, input(call, 0), input(call, 3, 0), bias(call, 8));
  }

  private static Value gemm(NodeCall call) {
    if (call.attributes.has("beta")) {
      throw new Refusal("the attribute 'beta' is not supported");
    }
    if (call.has(7) && !call.has(8)) {
      throw Attributes.disputed("an output scale without a zero point");
    }
    Value weights = input(call, 3, call.attributes.flag("transB", false) ? 0 : 1);
    Value bias = MatrixProducts.scaled(call, bias(call, 6), call.attributes.number("alpha", 1));
    return call.apply(LinearOperators.GEMM, input(call, 0), weights, bias);
  }

  private static Value binary(NodeCall call, OnnxOperator operator) {
    return output(call, call.apply(operator, input(call, 0), input(call, 3)), 6);
  }

  private static Value unary(NodeCall call, OnnxOperator operator) {
    return output(call, call.apply(operator, input(call, 0)), 3);
  }

  private static Value averaged(NodeCall call) {
    if (call.attributes.flag("ceil_mode", false)
        && call.attributes.flag("count_include_pad", false)) {
      throw Attributes.disputed("count_include_pad with ceil_mode");
    }
    return pooled(call, Sliding.AVERAGE_POOL);
  }

  private static Value pooled(NodeCall call, OnnxOperator operator) {
    call.attributes.require("channels_last", 0);
    return unary(call, operator);
  }

  private static Value softmax(NodeCall call) {
    int opset = call.attributes.integer("opset");
    int axis = call.attributes.integer("axis", -1);
    return output(call, Softmax.PLAIN.of(call, call.real(input(call, 0)), axis, opset), 3);
  }

  private static Value concat(NodeCall call) {
    Value[] parts = new Value[Math.max(1, call.inputCount() / 3)];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = input(call, 2 + 3 * i);
    }
    return output(call, call.apply(LayoutOperators.CONCAT, parts), 0);
  }
}
