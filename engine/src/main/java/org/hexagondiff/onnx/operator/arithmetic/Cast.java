package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Value;

/** Cast and CastLike. Computed float32 and float64 tensors both stand for real numbers. */
public enum Cast implements Operator {
  TO,
  LIKE;

  @Override
  public Value lower(NodeCall call) {
    call.attributes.irrelevant("saturate"); // It concerns float8 alone.
    ElementType type =
        this == TO ? ElementType.of(call.attributes.integer("to")) : call.value(1).type();
    Value x = call.value(0);
    if (x.type() == type) {
      return x;
    }
    if (x instanceof Constant constant) {
      boolean widens = x.type().isFloating() && type == ElementType.FLOAT64;
      return widens ? constant.typed(type) : converted(call.budget, call.exact(0), type);
    }
    if (!type.isFloating()) {
      throw new Refusal("a cast of a computed tensor to " + type + " is not supported");
    }
    return call.computed(x).typed(type);
  }

  @Override
  public boolean readsValuesOf(int input) {
    return input == 0;
  }

  public static Constant converted(MemoryBudget budget, Constant from, ElementType type) {
    double[] values = budget.doubles(from.size());
    for (int j = 0; j < values.length; j++) {
      double value = from.values()[j];
      if (from.type() == ElementType.FLOAT32 && (float) value != value && !type.isFloating()) {
        throw new Refusal("the integer depends on how a runtime rounds " + value);
      }
      values[j] =
          switch (type) {
            case FLOAT64 -> value;
            case FLOAT32 -> (float) value;
            case FLOAT16 -> Float16.round(value);
            case BOOL -> value == 0 ? 0 : 1;
            default -> (value < 0 ? Math.ceil(value) : Math.floor(value)) + 0.0;
          };
      if (!from.type().holds(value) || !type.holds(values[j])) {
        throw new Refusal("the constant " + value + " does not fit " + type);
      }
    }
    return new Constant(type, from.shape(), values);
  }
}
