package org.hexagondiff.tensor;

import java.util.Arrays;
import org.hexagondiff.graph.MemoryBudget;

/**
 * The numbers {@code (code - zero) * step}, for the codes of an integer type. Steps and zeros are
 * exact; there is one of each, or one for each element of a tensor.
 */
public record Grid(ElementType codes, Constant steps, Constant zeros) {
  /** The codes themselves. */
  public static Grid unit(ElementType codes) {
    return new Grid(codes, Constant.scalar(1), Constant.scalar(0));
  }

  public boolean isUniform() {
    return steps.values().length == 1 && zeros.values().length == 1;
  }

  public boolean matches(Grid other) {
    return codes == other.codes
        && Arrays.equals(steps.values(), other.steps.values())
        && Arrays.equals(zeros.values(), other.zeros.values());
  }

  /** The number that a code stands for: exact, since a step has 24 bits and a code at most 16. */
  public double[] numbers(MemoryBudget budget, double code) {
    double[] numbers = budget.doubles(Math.max(steps.values().length, zeros.values().length));
    for (int j = 0; j < numbers.length; j++) {
      numbers[j] = (code - zeros.at(j)) * steps.at(j);
    }
    return numbers;
  }
}
