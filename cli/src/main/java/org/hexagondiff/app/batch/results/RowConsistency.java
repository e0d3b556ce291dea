package org.hexagondiff.app.batch.results;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Reason;

/** Finds a verdict that the row's other cells belie, as after a slip in a spreadsheet. */
public final class RowConsistency {
  /** How the message of a row that is different begins, since no figure shows it for a class. */
  public static final String COUNTEREXAMPLE = "a counterexample was found";

  /** What the message says after the number of a sample with a counterexample. */
  public static final String FIRST_SAMPLE = " is the first that differs";

  /** A spreadsheet saves fewer digits than a double has. */
  private static final double ROUNDED = 1 + 1e-6;

  private RowConsistency() {}

  /** Returns what the message says of a gate, whose row's figures are about all its samples. */
  public static String gate(RowVerdict verdict) {
    return "the gate is "
        + (!verdict.isDecided()
            ? "undecided"
            : verdict == RowVerdict.EQUIVALENT ? "passed" : "failed");
  }

  /** Returns the contradiction, as the end of a sentence on the row. */
  public static Optional<String> contradiction(ResultRow row, OptionalDouble epsilon) {
    String evidence = evidence(row, epsilon.orElse(Double.NaN));
    return evidence.isEmpty()
        ? Optional.empty()
        : Optional.of("contradicts itself: it is " + row.verdict().word() + ", but " + evidence);
  }

  /** A figure that is absent is NaN here, and so speaks against nothing. */
  private static String evidence(ResultRow row, double epsilon) {
    RowVerdict verdict = row.verdict();
    for (RowVerdict said :
        List.of(RowVerdict.EQUIVALENT, RowVerdict.DIFFERENT, RowVerdict.UNKNOWN)) {
      if (("; " + row.message()).contains("; " + gate(said) + ";")) {
        return said == verdict ? "" : "says that " + gate(said);
      }
    }
    double bound = row.figure("bound").orElse(Double.NaN);
    double found = row.figure("found").orElse(Double.NaN);
    boolean refuted =
        !row.cell("counterexample").isEmpty()
            || row.message().startsWith(COUNTEREXAMPLE)
            || row.message().contains(FIRST_SAMPLE);
    if (refuted && verdict != RowVerdict.DIFFERENT) {
      return "has a counterexample";
    }
    if (verdict == RowVerdict.ERROR) {
      return "";
    }
    if (row.cell("subproblems").isEmpty() && !row.message().isEmpty()) {
      return "has an error's message and no figures";
    }
    for (Reason reason : Reason.values()) {
      if (("; " + row.message() + ";").contains("; " + reason.description() + ";")) {
        return verdict.isDecided() ? "says that " + reason.description() : "";
      }
    }
    if (verdict != RowVerdict.EQUIVALENT) {
      boolean within = bound * ROUNDED < epsilon && !(found * ROUNDED > epsilon);
      boolean explained = refuted || (verdict == RowVerdict.UNKNOWN && !row.message().isEmpty());
      return within && !explained ? "its bound is below epsilon" : "";
    }
    if (bound > epsilon * ROUNDED || found > epsilon * ROUNDED) {
      return (found > epsilon ? "the difference found" : "its bound") + " is above epsilon";
    }
    // What the search of a part finds may lie in another.
    boolean whole = !row.id().startsWith("part-");
    return whole && found > bound * ROUNDED + 1e-9 ? "the difference found is above its bound" : "";
  }
}
