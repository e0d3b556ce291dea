package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The calls of one radius search. Its regions nest, so each call also speaks for other radii. */
final class RadiusTrials {
  private record Trial(double radius, Result result) {}

  private final List<Trial> trials = new ArrayList<>();
  private double proved = Double.NEGATIVE_INFINITY;
  private double refuted = Double.POSITIVE_INFINITY;
  private Optional<Witness> counterexample = Optional.empty();
  private long subproblems;

  void add(double radius, Result result) {
    trials.add(new Trial(radius, result));
    subproblems += result.subproblems();
    if (result.verdict() == Verdict.EQUIVALENT) {
      proved = Math.max(proved, radius);
    } else if (result.verdict() == Verdict.DIFFERENT && radius < refuted) {
      refuted = radius;
      counterexample = result.counterexample();
    }
  }

  /** The largest radius proved, or negative infinity. */
  double proved() {
    return proved;
  }

  /** The smallest radius refuted, or infinity. */
  double refuted() {
    return refuted;
  }

  long subproblems() {
    return subproblems;
  }

  Reach.Point at(double radius) {
    double bound = Double.POSITIVE_INFINITY;
    double found = Double.NEGATIVE_INFINITY;
    for (Trial trial : trials) {
      if (trial.radius >= radius) {
        bound = Math.min(bound, trial.result.bound().orElse(bound));
      }
      if (trial.radius <= radius) {
        found = Math.max(found, trial.result.found().orElse(found));
      }
    }
    Verdict verdict =
        radius >= refuted
            ? Verdict.DIFFERENT
            : radius <= proved ? Verdict.EQUIVALENT : Verdict.UNKNOWN;
    OptionalDouble limit = Call.ifFinite(bound);
    return new Reach.Point(radius, verdict, limit, Call.ifFinite(found));
  }

  Reach reach(double seconds) {
    Result widest = trials.get(0).result;
    for (Trial trial : trials) {
      if (trial.radius == proved && trial.result.verdict() == Verdict.EQUIVALENT) {
        widest = trial.result;
      }
    }
    return new Reach(
        Call.ifFinite(proved),
        Call.ifFinite(refuted),
        counterexample,
        trials.stream().mapToDouble(Trial::radius).sorted().distinct().mapToObj(this::at).toList(),
        widest,
        subproblems,
        seconds);
  }
}
