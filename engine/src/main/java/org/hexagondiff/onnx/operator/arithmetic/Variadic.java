package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Folding;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;

/** Elementwise operators on any number of tensors. */
public enum Variadic implements Operator {
  SUM,
  MAX,
  MIN;

  /** Subtracting a limit beyond this and adding it back would cost x most of its digits. */
  private static final double MODERATE = 0x1p20;

  @Override
  public Value lower(NodeCall call) {
    Value result = call.value(0);
    for (int i = 1; i < call.inputCount(); i++) {
      Value next = call.value(i);
      Binary.requireOneType(result, next);
      result = this == SUM ? Binary.of(call, Folding.ADD, result, next) : pick(call, result, next);
    }
    return result;
  }

  private Value pick(NodeCall call, Value a, Value b) {
    if (a instanceof Constant && b instanceof Computed) {
      return pick(call, b, a);
    }
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    Computed x = call.real(call.broadcast(a, shape));
    int picked;
    if (b instanceof Constant limit && limit.isExact() && isModerate(limit.values())) {
      double[] limits = limit.spread(call.budget, shape).values();
      picked =
          call.graph.clip(
              call.name, x.tensor(), this == MAX ? limits : null, this == MIN ? limits : null);
    } else {
      picked = between(call, x, call.broadcast(b, shape)).tensor();
    }
    return new Computed(x.type(), shape, picked, null, x.type() == ElementType.FLOAT16);
  }

  public static boolean isModerate(double[] limits) {
    for (double limit : limits) {
      if (!(Math.abs(limit) <= MODERATE)) {
        return false;
      }
    }
    return true;
  }

  /** {@code x + relu(y - x)} or {@code x - relu(x - y)}. */
  public Computed between(NodeCall call, Computed x, Value y) {
    Value lead = Binary.of(call, Folding.SUBTRACT, this == MAX ? y : x, this == MAX ? x : y);
    Computed gain = call.activated(call.real(lead), Rectifier.RELU);
    return call.real(Binary.of(call, this == MAX ? Folding.ADD : Folding.SUBTRACT, x, gain));
  }
}
