package org.hexagondiff.app.report;

import org.hexagondiff.Arithmetic;

/**
 * A result in words, the same in the terminal and in the report.
 *
 * @param kind the first word
 * @param statement what exactly was established, as a clause
 */
public record Answer(Kind kind, String statement) {
  /** A verdict, what came of a gate, figures that enclose what was asked for, or a ranking. */
  public enum Kind {
    EQUIVALENT,
    DIFFERENT,
    UNKNOWN,
    PASSED,
    FAILED,
    BOUNDED,
    RANKED,
    IDENTICAL,
    ROUNDED,
    CHANGED
  }

  /** Returns the first word. */
  public String word() {
    return Words.of(kind);
  }

  /** Returns the same, saying so if it is a proof that covers real numbers alone. */
  public Answer in(Arithmetic arithmetic) {
    return arithmetic == Arithmetic.REAL
            && (kind == Kind.EQUIVALENT || kind == Kind.PASSED || kind == Kind.BOUNDED)
        ? new Answer(kind, statement + ", in real numbers")
        : this;
  }

  /** Returns the whole answer. */
  public String line() {
    return word() + ": " + Words.printable(statement);
  }
}
