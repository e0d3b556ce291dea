package org.hexagondiff.cli;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Difference;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.report.Numbers;
import org.jspecify.annotations.Nullable;

/** Sums up the samples' results into one for the union of their boxes. */
final class SampleTally {
  /** A sample with its number in the file. */
  record Sample(int index, Run run) {}

  private final long start = System.nanoTime();
  private final Asked question;
  private final int total;
  private final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
  private final List<Difference> rows = new ArrayList<>();
  private double bound;
  private OptionalDouble found = OptionalDouble.empty();
  private long subproblems;
  private @Nullable Reason reason;
  private @Nullable Sample worst;

  SampleTally(Asked question, int total) {
    this.question = question;
    this.total = total;
  }

  void add(int index, Run run) {
    Result result = run.result();
    verdicts.merge(result.verdict(), 1, Integer::sum);
    rows.add(new Difference(index + ": " + word(run), result.found(), result.bound()));
    bound = Math.max(bound, boundOf(result));
    if (result.found().orElse(-1) > found.orElse(-1)) {
      found = result.found();
    }
    subproblems += result.subproblems();
    if (reason == null) {
      reason = result.reason().orElse(null);
    }
    if (worst == null || isWorse(run, worst.run())) {
      worst = new Sample(index, run);
    }
  }

  static String word(Run run) {
    return Arguments.word(run.answer().kind());
  }

  int total() {
    return total;
  }

  /** A sample that Ctrl-C left out counts as unknown. */
  int count(Verdict verdict) {
    return verdicts.getOrDefault(verdict, 0) + (verdict == Verdict.UNKNOWN ? leftOut() : 0);
  }

  Verdict verdict() {
    if (count(Verdict.DIFFERENT) > 0) {
      return Verdict.DIFFERENT;
    }
    return count(Verdict.UNKNOWN) > 0 ? Verdict.UNKNOWN : Verdict.EQUIVALENT;
  }

  Optional<Reason> reason() {
    if (verdict() != Verdict.UNKNOWN) {
      return Optional.empty();
    }
    return leftOut() > 0 ? Optional.of(Reason.CANCELLED) : Optional.ofNullable(reason);
  }

  OptionalDouble bound() {
    return leftOut() == 0 && Double.isFinite(bound)
        ? OptionalDouble.of(bound)
        : OptionalDouble.empty();
  }

  OptionalDouble found() {
    return found;
  }

  long subproblems() {
    return subproblems;
  }

  double seconds() {
    return (System.nanoTime() - start) / 1e9;
  }

  String kernels() {
    return worst == null ? "no" : worst.run().result().kernels();
  }

  /** Returns each sample's interval, named by its number and answer. */
  List<Difference> rows() {
    return rows;
  }

  /**
   * Returns a different sample, or else an unknown one, or else any: that with the largest bound.
   */
  Optional<Sample> worst() {
    return Optional.ofNullable(worst);
  }

  Answer answer() {
    if (question instanceof Asked.HowFar) {
      return Answer.interval(question.norm(), found, bound(), reason());
    }
    return new Answer(
        Answer.Kind.valueOf(verdict().name()),
        (count(Verdict.EQUIVALENT) + " of " + Numbers.count(total, "sample", "samples"))
            + (" proved, " + count(Verdict.DIFFERENT) + " different, ")
            + (count(Verdict.UNKNOWN) + " unknown")
            + (leftOut() > 0 ? " (cancelled before " + leftOut() + " of them began)" : "")
            + ("; the property is that " + question.claim()));
  }

  private int leftOut() {
    return total - rows.size();
  }

  private static boolean isWorse(Run run, Run other) {
    return rank(run) == rank(other)
        ? boundOf(run.result()) > boundOf(other.result())
        : rank(run) > rank(other);
  }

  private static int rank(Run run) {
    return switch (run.answer().kind()) {
      case EQUIVALENT, BOUNDED -> 0;
      case UNKNOWN -> 1;
      case DIFFERENT -> 2;
    };
  }

  private static double boundOf(Result result) {
    return result.bound().orElse(Double.POSITIVE_INFINITY);
  }
}
