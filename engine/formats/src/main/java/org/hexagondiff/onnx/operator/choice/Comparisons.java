package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/** Comparisons and logic on computed tensors, as steps. */
enum Comparisons implements OnnxOperator {
  EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  AND,
  OR,
  XOR,
  NOT;

  @Override
  public Value lower(NodeCall call) {
    Reals reals = new Reals(call);
    Value first = call.value(0);
    Value second = this == NOT ? Constant.scalar(ElementType.BOOL, 0) : call.value(1);
    Value.requireOneType(first, second);
    if (compareTo(AND) >= 0 && first.type() != ElementType.BOOL) {
      throw new Refusal("its inputs must be bool, not " + first.type());
    }
    Value a = reals.of(first);
    Value b = reals.of(second);
    boolean whole = !first.type().isFloating();
    double margin = whole ? 0.5 : 0;
    Value truth =
        switch (this) {
          case EQUAL -> whole ? reals.same(a, b) : atMostZero(reals, reals.size(reals.minus(a, b)));
          case LESS -> reals.above(reals.minus(b, a), margin);
          case GREATER -> reals.above(reals.minus(a, b), margin);
          case LESS_OR_EQUAL -> atLeast(reals, reals.minus(b, a), -margin);
          case GREATER_OR_EQUAL -> atLeast(reals, reals.minus(a, b), -margin);
          case AND -> reals.above(reals.plus(a, b), 1.5);
          case OR -> reals.above(reals.plus(a, b), 0.5);
          case XOR -> reals.nonZero(ElementType.BOOL, reals.minus(a, b));
          case NOT -> reals.below(a, 0.5);
        };
    return reals.exactly(ElementType.BOOL, truth);
  }

  private static Value atMostZero(Reals reals, Value x) {
    return atLeast(reals, reals.minus(Constant.scalar(0), x), 0);
  }

  private static Value atLeast(Reals reals, Value x, double threshold) {
    return reals.activated(
        reals.real(reals.minus(x, Constant.scalar(threshold))), Activations.STEP_FROM);
  }
}
