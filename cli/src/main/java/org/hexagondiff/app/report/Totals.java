package org.hexagondiff.app.report;

import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Survey;
import org.hexagondiff.Verdict;

/** The figures of a search, or of one for each sample. */
public record Totals(
    Verdict verdict,
    Optional<Reason> reason,
    OptionalDouble bound,
    OptionalDouble found,
    long subproblems,
    double seconds,
    String kernels,
    boolean evaluated,
    boolean boundEvaluated) {
  public static Totals of(Result one) {
    return new Totals(
        one.verdict(),
        one.reason(),
        one.bound(),
        one.found(),
        one.subproblems(),
        one.seconds(),
        one.kernels(),
        one.evaluated(),
        one.evaluated() && one.verdict() != Verdict.DIFFERENT);
  }

  public static Totals of(Survey all) {
    return new Totals(
        all.verdict(),
        all.reason(),
        all.bound(),
        all.found(),
        all.subproblems(),
        all.seconds(),
        all.kernels(),
        all.evaluated().total() > 0,
        all.evaluated().total() > all.evaluated().different());
  }

  /** Says what it took. */
  public String effort() {
    return Numbers.seconds(seconds);
  }

  /** The same in the engine's terms, for those who asked to hear more. */
  public String detail() {
    return ("search: " + Numbers.count(subproblems, "subproblem", "subproblems"))
        + (" in " + effort() + ", on " + kernels + " kernels");
  }
}
