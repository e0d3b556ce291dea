package org.hexagondiff.onnx.operator.quantised;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.Window;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.Quantization;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.activation.Parametric;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.layout.LayoutOperators;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.onnx.operator.normalisation.Softmax;
import org.hexagondiff.onnx.operator.reduction.Reduce;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * onnxruntime's own QOperator forms. Each is the real operator on the numbers that its inputs stand
 * for, quantised as the kernel does it.
 */
enum QLinear implements OnnxOperator {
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
    if (this == CONCAT) {
      return concat(call);
    }
    Bytes x = Bytes.of(call, 0);
    Bytes other = this == ADD || this == MUL ? Bytes.of(call, 3) : x;
    Value real = real(call, x.real(), other.real());
    Grid output = output(call, real, this == ADD || this == MUL ? 6 : 3);
    if (!followsKernel(call, true)) {
      return quantised(call, real, output, null);
    }
    if (x.codes().type() != output.codes() || other.codes().type() != output.codes()) {
      throw new Refusal("its inputs and its output must have one type");
    }
    Requantisation kernel = new Requantisation(call, name(), output);
    return quantised(call, real, output, rule(call, kernel, x, other, real));
  }

  private Value real(NodeCall call, Value x, Value other) {
    if (this == AVERAGE_POOL || this == GLOBAL_AVERAGE_POOL) {
      call.attributes.require("channels_last", 0);
    }
    if (this == AVERAGE_POOL
        && call.attributes.flag("ceil_mode", false)
        && call.attributes.flag("count_include_pad", false)) {
      throw Attributes.disputed("count_include_pad with ceil_mode");
    }
    return switch (this) {
      case ADD -> call.apply(new Binary(Folding.ADD), x, other);
      case MUL -> call.apply(new Binary(Folding.MULTIPLY), x, other);
      case AVERAGE_POOL -> call.apply(Sliding.AVERAGE_POOL, x);
      case GLOBAL_AVERAGE_POOL -> call.apply(new Reduce(Aggregate.MEAN, true), x);
      case LEAKY_RELU -> call.apply(Parametric.LEAKY_RELU, x);
      case SIGMOID -> call.apply(Parametric.SIGMOID, x);
      default -> {
        // Attention's weights pair with a float model's only as one layer.
        Softmax form = x.rank() > 2 ? Softmax.INNER : Softmax.PLAIN;
        int axis = call.attributes.integer("axis", -1);
        yield form.of(call, call.real(x), axis, call.attributes.integer("opset"));
      }
    };
  }

  private RoundingRule rule(NodeCall call, Requantisation kernel, Bytes x, Bytes other, Value y) {
    int[] shape = x.codes().shape();
    return switch (this) {
      case ADD -> kernel.ofAdd(x, other, y.shape());
      case MUL -> kernel.ofMul(x, other, y.shape());
      case AVERAGE_POOL -> pool(call, kernel, x);
      case GLOBAL_AVERAGE_POOL -> kernel.ofMean(x, x.codes().size() / y.size());
      case LEAKY_RELU -> {
        float alpha = (float) call.attributes.number("alpha", 0.01f);
        yield kernel.ofTable(x, new Rectifier(alpha), v -> v >= 0 ? v : v * alpha);
      }
      case SIGMOID -> kernel.ofTable(x, Activations.SIGMOID, Requantisation::logistic);
      default -> {
        int first = Shapes.axis(call.attributes.integer("axis", -1), shape.length);
        int end = call.attributes.integer("opset") < 13 ? shape.length : first + 1;
        int stride = Shapes.size(shape, end, shape.length);
        yield kernel.ofSoftmax(x, Shapes.size(shape, first, end), stride);
      }
    };
  }

  private static RoundingRule pool(NodeCall call, Requantisation kernel, Bytes x) {
    int[] shape = x.codes().shape();
    int[] taps = call.attributes.integers("kernel_shape");
    Window window = Sliding.window(call, shape, taps, shape[1], shape[1]);
    if (window.rows().dilation() > 1 || window.columns().dilation() > 1) {
      throw Attributes.disputed("a dilated pool of codes");
    }
    boolean whole =
        Arrays.equals(taps, Arrays.copyOfRange(shape, 2, shape.length))
            && window.outputPositions() == 1
            && Arrays.stream(call.attributes.integers("pads", new int[0])).allMatch(p -> p == 0)
            && window.source(0, 0) == 0;
    return whole
        ? kernel.ofMean(x, window.taps())
        : kernel.ofPool(x, window, call.attributes.flag("count_include_pad", false));
  }

  private static Value concat(NodeCall call) {
    Value[] parts = new Value[Math.max(1, call.inputCount() / 3)];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = Bytes.of(call, 2 + 3 * i).real();
    }
    Value real = call.apply(LayoutOperators.CONCAT, parts);
    Grid output = output(call, real, 0);
    boolean follows = followsKernel(call, true);
    return quantised(call, real, output, follows ? QuantizeLinear.inFloat32(output) : null);
  }

  /** The grid of the output, whose scale is this input. */
  static Grid output(NodeCall call, Value real, int scale) {
    call.scalar(scale);
    ElementType precision = call.value(scale).type();
    if (!precision.isWide()) {
      throw Attributes.disputed("an output scale of " + precision);
    }
    ElementType codes = call.value(call.has(scale + 1) ? scale + 1 : 0).type();
    return QuantizeLinear.grid(call, scale, codes, real.shape(), 0, 0);
  }

  /**
   * Whether the node is to round as onnxruntime's kernel does.
   *
   * @param own whether only onnxruntime defines the operator
   */
  static boolean followsKernel(NodeCall call, boolean own) {
    return (own && !call.isConstant())
        || call.departs(Backend.ONNXRUNTIME, QuantizeLinear.IN_FLOAT32, null);
  }

  /** Without a rule, the nearest codes. */
  static Value quantised(NodeCall call, Value real, Grid grid, @Nullable RoundingRule rule) {
    ElementType codes = grid.codes();
    return rule == null
        ? Quantization.quantized(call, real, grid, ElementType.FLOAT32, true)
        : Quantization.byRule(call, call.real(real), grid, codes.least, codes.greatest, rule);
  }
}
