package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a runtime picks a quantiser's levels, where that is not the nearest with ties to even.
 * Evaluation follows the rule exactly. Bounds know only how far it may be from the layer's input.
 */
public sealed interface RoundingRule {
  /** Rules with the same identity, steps and operands give the same levels. */
  String identity();

  Excess excess();

  /** How far a level may be from the layer's input. Proofs rest on it. */
  interface Excess {
    /**
     * A limit on {@code |level - input / step| - 1/2} for a neuron whose input is in an interval.
     */
    double steps(int neuron, double lower, double upper);
  }

  /** A function of the float32 nearest to the layer's input. */
  record OfFloat(String identity, Excess excess, Level level) implements RoundingRule {
    /** It never falls as the input rises. */
    public interface Level {
      double of(float input, double step);
    }
  }

  /**
   * An integer kernel, which reads earlier tensors of whole numbers.
   *
   * @param kernel null if no more is known of it than its excess
   */
  record OfCodes(String identity, List<Operand> operands, Excess excess, @Nullable Kernel kernel)
      implements RoundingRule {
    /** Any number of threads may run it at once. */
    public interface Kernel {
      /** Takes each operand in its units, and writes each code less its zero point. */
      void run(long[][] operands, long[] levels);
    }

    OfCodes rewired(int[] renamed) {
      List<Operand> moved = new ArrayList<>();
      for (Operand operand : operands) {
        moved.add(new Operand(renamed[operand.tensor], operand.units));
      }
      return new OfCodes(identity, moved, excess, kernel);
    }
  }

  /**
   * A tensor whose real values are whole multiples of units, such as codes or an accumulator.
   *
   * @param units one for all neurons, or one for each; not zero
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Operand(int tensor, double... units) {
    public double unit(int neuron) {
      return units[units.length == 1 ? 0 : neuron];
    }

    /** The whole numbers that a tensor's values stand for. */
    public void count(double[] values, long[] into) {
      for (int j = 0; j < into.length; j++) {
        into[j] = (long) Math.rint(values[j] / unit(j));
      }
    }

    /** Whether a neuron's whole number can be told from a value with this error. False for NaN. */
    public boolean isClear(int neuron, double value, double error) {
      return error + 0x1p-50 * Math.abs(value) < 0.25 * Math.abs(unit(neuron));
    }
  }
}
