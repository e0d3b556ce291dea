package org.hexagondiff.tensor;

import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;

/**
 * Functions that jump, applied to constants: roundings, comparisons and casts. They read a float32
 * constant as a runtime holds it, so that a weight near a tie gets the runtime's code.
 */
public final class StepFunctions {
  /** A function of the value at an index, which never falls or never rises. */
  public interface Step {
    double of(int index, double value);
  }

  private StepFunctions() {}

  /** The result drifts without limit if a runtime's roundings may take a value across a jump. */
  public static Constant apply(MemoryBudget budget, Constant x, ElementType type, Step step) {
    double[] values = budget.doubles(x.size());
    double drift = 0;
    for (int j = 0; j < values.length; j++) {
      double held = x.held(j);
      double doubt = x.doubt(j);
      values[j] = step.of(j, held) + 0.0;
      if (!(doubt < Double.POSITIVE_INFINITY) && Double.isFinite(held)) {
        drift = Double.POSITIVE_INFINITY;
      } else if (doubt > 0 && Double.isFinite(held)) {
        double spread = Math.abs(step.of(j, held + doubt) - step.of(j, held - doubt));
        drift =
            Math.max(
                drift,
                type.isFloating() ? Constant.share(spread, values[j]) : Constant.share(spread, 0));
      }
    }
    return new Constant(type, x.shape(), values).drifting(drift);
  }

  public static Constant cast(
      MemoryBudget budget, Constant from, ElementType type, boolean saturate) {
    Constant result = apply(budget, from, type, (j, value) -> cast(value, type, saturate));
    for (int j = 0; j < result.values().length; j++) {
      if (!from.type().holds(from.at(j)) || !type.holds(result.at(j))) {
        throw new Refusal("the constant " + from.at(j) + " does not fit " + type);
      }
    }
    return result;
  }

  private static double cast(double value, ElementType type, boolean saturate) {
    if (type.isFloating() && !type.isWide()) {
      return type.format().round(value, saturate);
    }
    return switch (type) {
      case FLOAT64 -> value;
      case FLOAT32 -> (float) value;
      case BOOL -> value == 0 ? 0 : 1;
      default -> value < 0 ? Math.ceil(value) : Math.floor(value);
    };
  }
}
