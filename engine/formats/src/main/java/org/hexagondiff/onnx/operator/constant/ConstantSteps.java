package org.hexagondiff.onnx.operator.constant;

import java.util.function.DoubleUnaryOperator;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;

/** Roundings, comparisons and logic on constants. */
enum ConstantSteps implements OnnxOperator {
  FLOOR,
  CEIL,
  ROUND,
  SIGN,
  NOT,
  EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  AND,
  OR,
  XOR;

  @Override
  public Value lower(NodeCall call) {
    Constant x = call.constant(0);
    return switch (this) {
      case FLOOR -> mapped(call, x, Math::floor);
      case CEIL -> mapped(call, x, Math::ceil);
      case ROUND -> mapped(call, x, Math::rint);
      case SIGN -> mapped(call, x, Math::signum);
      case NOT -> mapped(call, x, value -> value == 0 ? 1 : 0);
      default -> compared(call, x, call.constant(1));
    };
  }

  private static Constant mapped(NodeCall call, Constant x, DoubleUnaryOperator function) {
    return StepFunctions.apply(
        call.budget, x, x.type(), (j, value) -> function.applyAsDouble(value));
  }

  private Constant compared(NodeCall call, Constant first, Constant second) {
    Value.requireOneType(first, second);
    int[] shape = Shapes.broadcast(first.shape(), second.shape());
    Constant a = first.spread(call.budget, shape);
    Constant b = second.spread(call.budget, shape);
    double[] values = call.budget.doubles(Shapes.size(shape));
    boolean doubtful = false;
    for (int j = 0; j < values.length; j++) {
      if (a.at(j) == b.at(j) && !a.type().holds(a.at(j))) {
        throw new Refusal("a constant overflows " + a.type());
      }
      double doubt = a.doubt(j) + b.doubt(j);
      doubtful |= doubt != 0 && !(Math.abs(a.held(j) - b.held(j)) > doubt);
      values[j] = holds(a.held(j), b.held(j)) ? 1 : 0;
    }
    return new Constant(ElementType.BOOL, shape, values)
        .drifting(doubtful ? Double.POSITIVE_INFINITY : 0);
  }

  private boolean holds(double a, double b) {
    return switch (this) {
      case EQUAL -> a == b;
      case LESS -> a < b;
      case LESS_OR_EQUAL -> a <= b;
      case GREATER -> a > b;
      case GREATER_OR_EQUAL -> a >= b;
      case AND -> a != 0 && b != 0;
      case OR -> a != 0 || b != 0;
      case XOR -> (a != 0) != (b != 0);
      default -> throw new IllegalStateException(this + " has one operand");
    };
  }

  @Override
  public boolean isForConstants() {
    return true;
  }

  @Override
  public boolean tracksDrift() {
    return true;
  }
}
