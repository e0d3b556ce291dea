package org.hexagondiff.onnx.operator.integer;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Matrix products and convolutions of codes, each less its zero point. */
public enum IntegerProduct implements OnnxOperator {
  /** MatMulInteger: two factors and their zero points. */
  MAT_MUL,

  /** ConvInteger, likewise. */
  CONV,

  /**
   * MatMulIntegerToFloat: two factors, their scales, their zero points and a bias. A factor may be
   * the floats that its codes stand for, with neither scale nor zero point. If the first is, one
   * more input may give the floats that were quantised.
   */
  SCALED_MAT_MUL,

  /** The same for a convolution. */
  SCALED_CONV,

  /** DynamicQuantizeMatMul: floats, then the weights, their scale and zero point, and a bias. */
  DYNAMIC_MAT_MUL;

  /** The input that holds the floats before a dynamic quantiser. */
  public static final int UNQUANTISED = 7;

  /** So many products of two centred codes cannot overflow an int32. */
  private static final int MOST_TERMS = Integer.MAX_VALUE / (255 * 255);

  @Override
  public Value lower(NodeCall call) {
    return switch (this) {
      case MAT_MUL, CONV -> {
        Computed y =
            call.real(saturated(call, product(call, centred(call, 0, 2), centred(call, 1, 3)), -1));
        yield Computed.exactly(ElementType.INT32, y.shape(), y.tensor());
      }
      case SCALED_MAT_MUL, SCALED_CONV -> {
        Value y = saturated(call, scaled(call, centred(call, 0, 4), centred(call, 1, 5), 3), 3);
        yield finished(
            call, with(call, Folding.MULTIPLY, y, 2), 6, call.has(2) ? 2 : call.has(3) ? 3 : 0);
      }
      case DYNAMIC_MAT_MUL -> {
        Computed x = DynamicQuantiser.numbers(call, call.real(0));
        yield finished(call, saturated(call, scaled(call, x, centred(call, 1, 3), 2), 2), 4, 0);
      }
    };
  }

  private boolean convolves() {
    return this == CONV || this == SCALED_CONV;
  }

  private Value product(NodeCall call, Value a, Value b) {
    Value product = convolves() ? call.apply(Sliding.CONV, a, b) : MatrixProducts.of(call, a, b);
    int terms = convolves() ? b.size() / b.shape()[0] : a.shape()[a.rank() - 1];
    if (terms > MOST_TERMS) {
      throw new Refusal("a sum of " + terms + " products may overflow int32");
    }
    return product;
  }

  /** The sums as a CPU without VNNI gets them. They include the second factor's scale, if any. */
  private Value saturated(NodeCall call, Value sums, int scale) {
    Value a = call.value(0);
    Value b = call.value(1);
    Value floats = this == DYNAMIC_MAT_MUL ? a : call.optional(UNQUANTISED);
    ElementType left = a.type().isFloating() ? ElementType.UINT8 : a.type();
    // A convolution has its weights on the left.
    if (convolves() ? !Saturation.concerns(b.type(), left) : !Saturation.concerns(left, b.type())) {
      return sums;
    }
    int inner = a.shape()[a.rank() - 1];
    if (convolves() || !(a instanceof Computed x && b instanceof Constant codes && b.rank() <= 2)) {
      Saturation.refuse(call);
      return sums;
    }
    Saturation saturation = Saturation.ofRows(call, codes, a.size() / inner, inner);
    if (floats == null && a.type().isFloating() && saturation.isPossible()) {
      Saturation.refuse(call);
    }
    if (!saturation.applies()) {
      return sums;
    }
    DynamicQuantiser.Codes own =
        floats == null
            ? null
            : DynamicQuantiser.Codes.of(call, call.real(floats), Activations.INVERSE_STEP);
    Computed bytes = call.computed(own == null ? x : own.codes());
    Value change = saturation.change(bytes, 1, 0, Constant.scalar(1), sums);
    change = scale < 0 ? change : with(call, Folding.MULTIPLY, change, scale);
    return call.plus(
        sums, own == null ? change : call.times(change, own.step().typed(sums.type())));
  }

  /** The scale goes into the weights where it can, so that they pair with the float network's. */
  private Value scaled(NodeCall call, Value a, Value b, int scale) {
    if (b instanceof Constant && call.has(scale) && call.value(scale) instanceof Constant steps) {
      boolean columns = !convolves() && b.rank() > 1 && steps.size() == b.shape()[b.rank() - 1];
      if (steps.rank() <= 1 && (steps.size() == 1 || columns)) {
        return product(call, a, call.times(b, steps));
      }
    }
    return with(call, Folding.MULTIPLY, product(call, a, b), scale);
  }

  private static Value with(NodeCall call, Folding operation, Value x, int optional) {
    return call.has(optional) ? call.combined(operation, x, call.value(optional)) : x;
  }

  private static Value finished(NodeCall call, Value y, int bias, int typed) {
    return call.real(with(call, Folding.ADD, y, bias)).typed(call.value(typed).type());
  }

  private Value centred(NodeCall call, int index, int zero) {
    Value codes = call.value(index);
    if (!call.has(zero)) {
      return widened(call, codes);
    }
    Value zeros = call.value(zero);
    Value.requireOneType(codes, zeros);
    if (zeros.size() == 1) {
      zeros = zeros.reshaped();
    } else if (convolves() && index == 0) {
      throw new Refusal("the input must have a single zero point");
    } else if (zeros.rank() == 1 && (convolves() || index == 0)) {
      int rank = convolves() ? codes.rank() : 2;
      zeros = zeros.reshaped(Shapes.column(rank, 0, zeros.size()));
    }
    Shapes.requireBroadcast(zeros.shape(), codes.shape());
    return call.minus(widened(call, codes), widened(call, zeros));
  }

  private static Value widened(NodeCall call, Value codes) {
    if (!codes.type().isFloating() && codes.type().bits() != 8) {
      throw new Refusal("codes of " + codes.type() + " are not supported");
    }
    return codes instanceof Constant constant
        ? constant.typed(ElementType.FLOAT64)
        : call.computed(codes).typed(ElementType.FLOAT64);
  }
}
