package org.hexagondiff.search.property;

import java.util.Arrays;

/** The slopes of one condition with respect to the input and the two tensors that a goal reads. */
public final class ConditionSlopes {
  public final double[] input;
  public final double[] first;
  public final double[] second;

  public ConditionSlopes(int inputs, int outputs) {
    input = new double[inputs];
    first = new double[outputs];
    second = new double[outputs];
  }

  public void clear() {
    Arrays.fill(input, 0);
    Arrays.fill(first, 0);
    Arrays.fill(second, 0);
  }
}
