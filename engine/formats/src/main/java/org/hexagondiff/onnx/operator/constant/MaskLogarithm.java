package org.hexagondiff.onnx.operator.constant;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Log of a constant. That of zeros and ones is how some models make a mask. */
final class MaskLogarithm implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    if (call.value(0) instanceof Constant x
        && x.type().isFloating()
        && x.isExact()
        && Arrays.stream(x.values()).allMatch(value -> value == 0 || value == 1)) {
      return StepFunctions.apply(call.budget, x, x.type(), (j, value) -> Math.log(value));
    }
    return call.activated(call.real(0), Activations.LOG);
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.isEmpty() ? null : "of a computed tensor";
  }
}
