package org.hexagondiff.vnnlib;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Violation.Satisfies;

/** Reads queries from text and evaluates them at points. */
final class Queries {
  /** Three lines: two inputs and two outputs in version 1.0. */
  static final String FLAT =
      """
      (declare-const X_0 Real) (declare-const X_1 Real)
      (declare-const Y_0 Real)
      (declare-const Y_1 Real)
      """;

  /** Three lines: two such networks in version 2.0. */
  static final String PAIR =
      """
      (vnnlib-version <2.0>)
      (declare-network f (declare-input A real [2]) (declare-output F real [2]))
      (declare-network g (declare-input B real [1, 2]) (declare-output G real [2]))
      """;

  static final String FLAT_BOX = "(assert (and (>= X_0 -1) (<= X_0 1) (>= X_1 -1) (<= X_1 1)))\n";
  static final String PAIR_BOX =
      "(assert (and (>= A[0] -1) (<= A[0] 1) (>= B[0,1] -1) (<= B[0,1] 1)))\n";
  static final String TIES = "(assert (== A[0] B[0,0])) (assert (= B[0,1] A[1]))\n";

  private Queries() {}

  static Query read(String text) {
    return read(text.getBytes(UTF_8));
  }

  static Query read(byte[] bytes) {
    try {
      return QueryReader.read(new ByteArrayInputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Formula formula(Case c) {
    return ((Satisfies) c.violation()).formula();
  }

  static boolean within(double[] lower, double[] upper, double[] input) {
    for (int i = 0; i < input.length; i++) {
      if (input[i] < lower[i] || input[i] > upper[i]) {
        return false;
      }
    }
    return true;
  }

  /** Whether a case takes the input and both outputs, by its inner or its outer limits. */
  static boolean accepts(Query query, boolean inner, double[][] point) {
    for (Case c : query.cases()) {
      Box box = c.box();
      boolean inside =
          inner
              ? within(box.innerLower(), box.innerUpper(), point[0])
              : within(box.lower(), box.upper(), point[0]);
      if (inside && holds(formula(c), point)) {
        return true;
      }
    }
    return false;
  }

  private static boolean holds(Formula formula, double[][] point) {
    if (formula instanceof Formula.All all) {
      return all.parts().stream().allMatch(part -> holds(part, point));
    } else if (formula instanceof Formula.Any any) {
      return any.parts().stream().anyMatch(part -> holds(part, point));
    }
    Formula.Atom atom = (Formula.Atom) formula;
    BigDecimal sum = atom.constant();
    for (Formula.Term term : atom.terms()) {
      double[] tensor =
          switch (term.source()) {
            case INPUT -> point[0];
            case FIRST -> point[1];
            case SECOND -> point[2];
          };
      sum = sum.add(term.coefficient().multiply(new BigDecimal(tensor[term.index()])));
    }
    return sum.signum() >= (atom.strict() ? 1 : 0);
  }
}
