package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;

/** Cast and CastLike. Computed float32 and float64 tensors both stand for real numbers. */
public enum Cast implements OnnxOperator {
  TO,
  LIKE;

  @Override
  public Value lower(NodeCall call) {
    boolean saturate = call.attributes.flag("saturate", true);
    call.attributes.irrelevant("round_mode"); // It concerns float8e8m0 alone.
    ElementType type =
        this == TO ? ElementType.of(call.attributes.integer("to")) : call.value(1).type();
    Value x = call.value(0);
    if (x.type() == type) {
      return x;
    }
    if (x instanceof Constant constant) {
      // Numbers that are kept as floats are float32 numbers already.
      boolean fits = type == ElementType.FLOAT32 && constant.numbers().areFloats();
      boolean widens = x.type().isFloating() && (type == ElementType.FLOAT64 || fits);
      return widens
          ? constant.typed(type)
          : StepFunctions.cast(call.budget, constant, type, saturate);
    }
    if (!type.isFloating()) {
      throw new Refusal("a cast of a computed tensor to " + type + " is not supported");
    }
    return call.computed(x).typed(type);
  }

  @Override
  public boolean tracksDrift() {
    return true;
  }

  @Override
  public boolean readsValuesOf(int input) {
    return input == 0;
  }
}
