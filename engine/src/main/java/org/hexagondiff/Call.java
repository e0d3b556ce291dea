package org.hexagondiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import org.hexagondiff.query.Case;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.Prover;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.Route;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.attack.Sample;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** One call of the API, timed from its construction: options in, and a result out. */
final class Call implements Request.Listener, BooleanSupplier {
  private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE);

  private final long started = System.nanoTime();
  private final Options options;

  Call(Options options) {
    this.options = options;
  }

  Result run(Prover prover, List<Case> cases, double gap) {
    Duration timeout =
        options.timeout == null || options.timeout.compareTo(LONGEST) > 0
            ? LONGEST
            : options.timeout;
    Request.Techniques techniques =
        new Request.Techniques(options.attack, options.optimisation, options.neuronSplits);
    return result(
        prover,
        prover.solve(
            new Request(
                cases,
                Route.roots(cases.size()),
                gap,
                new Quota(
                    started,
                    timeout.toNanos(),
                    options.threads,
                    options.maxSubproblems,
                    Integer.MAX_VALUE,
                    this),
                techniques,
                options.listener == null ? null : this)));
  }

  /** Whether the call is cancelled. */
  @Override
  public boolean getAsBoolean() {
    return options.cancellation != null && options.cancellation.isCancelled();
  }

  @Override
  public void progress(long subproblems, long open, double bound, double found) {
    if (options.listener != null) {
      options.listener.accept(state(subproblems, open, bound, found));
    }
  }

  private Progress state(long subproblems, long open, double bound, double found) {
    return new Progress(
        (System.nanoTime() - started) / 1e9, subproblems, open, ifFinite(bound), ifFinite(found));
  }

  private Result result(Prover prover, Outcome outcome) {
    Findings findings = outcome.findings();
    List<Difference> outputs = new ArrayList<>();
    for (int j = 0; j < outcome.outputBounds().length; j++) {
      outputs.add(
          new Difference(
              Integer.toString(j),
              ifFinite(findings.found(j)),
              ifFinite(outcome.outputBounds()[j])));
    }
    Verdict verdict =
        switch (outcome.ending()) {
          case PROVED -> Verdict.EQUIVALENT;
          case REFUTED -> Verdict.DIFFERENT;
          default -> Verdict.UNKNOWN;
        };
    Sample sample = verdict == Verdict.DIFFERENT ? findings.counterexample() : findings.worst();
    return new Result(
        verdict,
        reason(outcome.ending()),
        state(outcome.subproblems(), outcome.open(), outcome.bound(), findings.found()),
        outputs,
        sample == null ? null : Witness.of(sample, prover),
        Prover.kernels());
  }

  private static @Nullable Reason reason(Outcome.Ending ending) {
    return switch (ending) {
      case PROVED, REFUTED -> null;
      case TIMEOUT -> Reason.TIMEOUT;
      case SUBPROBLEM_LIMIT -> Reason.SUBPROBLEM_LIMIT;
      case CANCELLED -> Reason.CANCELLED;
      case PRECISION -> Reason.PRECISION;
      case OVERFLOW -> Reason.OVERFLOW;
    };
  }

  static OptionalDouble ifFinite(double value) {
    return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }
}
