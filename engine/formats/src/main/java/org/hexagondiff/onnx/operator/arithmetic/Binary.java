package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Add, Sub, Mul and Div, with broadcasting. */
public record Binary(Folding operation) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Value a = call.value(0);
    Value b = call.value(1);
    requireOneType(a, b);
    return of(call, operation, a, b);
  }

  @Override
  public boolean tracksDrift() {
    return true;
  }

  public static void requireOneType(Value a, Value b) {
    if (a.type() != b.type()) {
      throw new Refusal("it mixes " + a.type() + " and " + b.type());
    }
  }

  public static Value of(NodeCall call, Folding operation, Value a, Value b) {
    if (a instanceof Constant x && b instanceof Constant y) {
      Constant folded = operation.attempt(call.budget, x, y);
      if (folded != null) {
        return folded;
      }
    }
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    Constant one = Constant.scalar(1);
    Constant sign = Constant.scalar(operation == Folding.SUBTRACT ? -1 : 1);
    boolean additive = operation == Folding.ADD || operation == Folding.SUBTRACT;
    if (b instanceof Constant constant) {
      Computed x = call.real(call.broadcast(a, shape));
      return switch (operation) {
        case ADD -> call.affine(x, one, constant);
        case SUBTRACT -> call.affine(x, one, Folding.MULTIPLY.apply(call.budget, sign, constant));
        case MULTIPLY -> call.scaled(x, constant);
        default -> call.scaled(x, constant.reciprocals(call.budget));
      };
    }
    if (operation == Folding.DIVIDE) {
      return of(call, Folding.MULTIPLY, a, Powers.of(call, call.real(b), -1));
    }
    if (!additive && a instanceof Computed) {
      return Broadcasting.product(call, call.real(a), call.real(b));
    }
    Computed y = call.real(call.broadcast(b, shape));
    if (a instanceof Constant constant) {
      return additive ? call.affine(y, sign, constant) : call.scaled(y, constant);
    }
    Computed x = call.real(call.broadcast(a, shape));
    return x.next(call.graph.sum(call.name, x.tensor(), call.scaled(y, sign).tensor()));
  }
}
