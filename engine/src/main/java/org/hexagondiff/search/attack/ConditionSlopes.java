package org.hexagondiff.search.attack;

import java.util.Arrays;

/** The slopes of one condition with respect to the input and the two tensors that a goal reads. */
final class ConditionSlopes {
  final double[] input;
  final double[] first;
  final double[] second;

  ConditionSlopes(int inputs, int outputs) {
    input = new double[inputs];
    first = new double[outputs];
    second = new double[outputs];
  }

  void clear() {
    Arrays.fill(input, 0);
    Arrays.fill(first, 0);
    Arrays.fill(second, 0);
  }
}
