package org.hexagondiff.onnx.operator.choice;

import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Hull;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Rounding;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Div of computed integers, and Mod of any computed tensor, by a constant. */
final class Division {
  private Division() {}

  static final class Remainder implements OnnxOperator {
    @Override
    public Value lower(NodeCall call) {
      ElementType type = call.value(0).type();
      boolean truncates = call.attributes.flag("fmod", false);
      Reals reals = new Reals(call);
      Value x = reals.of(call.value(0));
      Constant divisor = divisor(call);
      if (type.isFloating()) {
        if (!truncates) {
          throw new Refusal("fmod must be 1 for " + type);
        }
        Value whole = Rounding.DOWN.of(call, call.real(reals.over(x, divisor)));
        return reals.rounded(type, reals.minus(x, reals.times(whole, divisor)));
      }
      Value whole = truncates ? truncated(reals, x, divisor) : floored(reals, x, divisor);
      Hull signs = Hull.of(call.graph, truncates ? x : divisor);
      double most = Hull.of(call.graph, sizes(call, divisor)).greatest() - 1;
      Hull range = new Hull(signs.least() < 0 ? -most : 0, signs.greatest() > 0 ? most : 0);
      return reals.exactly(type, reals.clipped(reals.minus(x, reals.times(whole, divisor)), range));
    }

    @Override
    public @Nullable String objection(Set<Integer> varying) {
      return varying.contains(1) ? "by a computed tensor" : null;
    }
  }

  /** A node's quotient of integers, rounded towards zero. */
  static Value quotient(NodeCall call) {
    Reals reals = new Reals(call);
    return truncated(reals, reals.of(call.value(0)), divisor(call));
  }

  private static Constant divisor(NodeCall call) {
    Value.requireOneType(call.value(0), call.value(1));
    return call.exact(1).typed(ElementType.FLOAT64);
  }

  private static Value truncated(Reals reals, Value x, Constant divisor) {
    Constant sizes = sizes(reals, divisor);
    Value raised = x;
    Hull hull = Hull.of(reals.graph, x);
    if (hull.least() < 0) {
      Value gaps = reals.minus(sizes, Constant.scalar(1));
      raised = reals.plus(x, reals.times(reals.below(x, -0.5), gaps));
    }
    return reals.times(floored(reals, raised, sizes), reals.over(divisor, sizes));
  }

  /** Each run of integers with one quotient is centred on it, so the rounding meets no tie. */
  private static Value floored(Reals reals, Value x, Constant divisor) {
    if (!Hull.of(reals.graph, x).isExact()) {
      throw new Refusal("its computed integers may be too large");
    }
    Constant sizes = sizes(reals, divisor);
    Value signed = reals.times(x, reals.over(divisor, sizes));
    Value middle = reals.times(reals.minus(sizes, Constant.scalar(1)), Constant.scalar(0.5));
    return reals.rounded(reals.real(reals.over(reals.minus(signed, middle), sizes)));
  }

  private static Constant sizes(NodeBuilder call, Constant x) {
    return StepFunctions.apply(call.budget, x, ElementType.FLOAT64, (j, value) -> Math.abs(value));
  }
}
