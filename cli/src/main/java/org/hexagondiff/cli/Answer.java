package org.hexagondiff.cli;

import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Norm;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.report.Numbers;

/**
 * A result in words, the same in the terminal and in the report.
 *
 * @param kind the first word
 * @param statement what exactly was established, as a clause
 */
public record Answer(Kind kind, String statement) {
  /** A verdict, or the finite interval that {@code bound} gives. */
  public enum Kind {
    EQUIVALENT(ExitCode.OK),
    DIFFERENT(ExitCode.DIFFERENT),
    UNKNOWN(ExitCode.UNKNOWN),
    BOUNDED(ExitCode.OK);

    final int exitCode;

    Kind(int exitCode) {
      this.exitCode = exitCode;
    }
  }

  /** The answer when there is no counterexample to the claim. */
  static Answer toClaim(Result result, String claim) {
    return result.verdict() == Verdict.EQUIVALENT
        ? new Answer(Kind.EQUIVALENT, "proved that " + claim)
        : new Answer(
            Kind.UNKNOWN, "neither proved nor refuted that " + claim + why(result.reason()));
  }

  static Answer different(String finding) {
    return new Answer(Kind.DIFFERENT, finding);
  }

  static Answer toQuery(Result result) {
    return result.verdict() == Verdict.DIFFERENT
        ? different("an input satisfies the query as written")
        : toClaim(result, "no input satisfies the query as written");
  }

  static Answer interval(
      Norm norm, OptionalDouble found, OptionalDouble bound, Optional<Reason> reason) {
    String subject = norm == Norm.LINF ? "difference of any output" : norm + " distance";
    if (!Double.isFinite(bound.orElse(Double.NaN))) {
      return new Answer(Kind.UNKNOWN, "no limit of the " + subject + " was proved" + why(reason));
    }
    String lower = found.isPresent() ? Numbers.down(found) : "0";
    return new Answer(
        Kind.BOUNDED,
        ("the largest " + subject + " is between " + lower + " and " + Numbers.up(bound))
            + why(reason));
  }

  String line() {
    return Arguments.word(kind) + ": " + statement;
  }

  private static String why(Optional<Reason> reason) {
    return reason.isPresent() ? " (" + reason.get().description() + ")" : "";
  }
}
