package org.hexagondiff.lowering.litert;

import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.RoundingRule.OfCodes.Kernel;

/**
 * Makes the rules of a function of one code. Each is tried on every code, which gives its excess.
 *
 * @param real the real function, to within 2^-40 of the larger of its value and 1
 */
record Table(IntegerNode at, Codes in, DoubleUnaryOperator real) {
  /** Several functions stand for one whose levels lie between theirs. */
  Rule of(LongUnaryOperator... functions) {
    Codes out = at.out();
    long first = in.leastLevel();
    int[] table = at.node().budget.ints(in.greatestLevel() - first + 1);
    boolean known = true;
    double distance = 0.5;
    for (int k = 0; k < table.length; k++) {
      double value = real.applyAsDouble((double) (first + k) * in.scale()) / out.scale();
      double clamped =
          Math.max((double) out.leastLevel(), Math.min((double) out.greatestLevel(), value));
      table[k] = (int) out.saturated(functions[0].applyAsLong(first + k));
      distance = Math.max(distance, Math.abs(table[k] - clamped));
      for (int other = 1; other < functions.length; other++) {
        long level = out.saturated(functions[other].applyAsLong(first + k));
        known &= level == table[k];
        distance = Math.max(distance, Math.abs((double) level - clamped));
      }
    }
    double excess = distance - 0.5 + 0x1p-39 * (out.reach() + 1 / (double) out.scale());
    // The kernel outlives the reading, so it must not hold this record.
    Codes read = in;
    Kernel kernel =
        (operands, levels) -> {
          for (int j = 0; j < levels.length; j++) {
            levels[j] = table[(int) (read.saturated(operands[0][j]) - first)];
          }
        };
    // Two kernels that are not known may differ, so the runtime is part of their identity.
    Derivation identity = new Derivation(known ? "table" : "unknown " + at.backend());
    return new Rule(
        identity.with(table).with((double) first), excess, known ? kernel : null, false);
  }
}
