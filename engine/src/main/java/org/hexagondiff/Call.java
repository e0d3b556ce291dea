package org.hexagondiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.Prospects;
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
  private final long nanos;

  Call(Options options) {
    this.options = options;
    Duration timeout = options.timeout;
    nanos = timeout == null || timeout.compareTo(LONGEST) > 0 ? Long.MAX_VALUE : timeout.toNanos();
  }

  Result run(Pairing pairing, UnaryOperator<Prover> pose, List<Case> cases, double gap) {
    List<Route> routes = options.part == null ? Route.roots(cases.size()) : options.part.routes;
    Prover prover = pairing.prover(this::isOver);
    if (prover == null) {
      Outcome.Ending ending = remaining() > 0 ? Outcome.Ending.CANCELLED : Outcome.Ending.TIMEOUT;
      Outcome outcome = Outcome.unbegun(ending, routes, pairing.outputs());
      return result(outcome, outlook(outcome, pairing.float32, cases), null);
    }
    Prover posed = pose.apply(prover);
    Outcome outcome = solve(posed, request(cases, routes, gap));
    Findings findings = outcome.findings();
    Sample sample =
        outcome.ending() == Outcome.Ending.REFUTED ? findings.counterexample() : findings.worst();
    return result(
        outcome,
        outlook(outcome, pairing.float32, cases),
        sample == null ? null : Witness.of(sample, posed));
  }

  private Request request(List<Case> cases, List<Route> routes, double gap) {
    return new Request(
        cases,
        routes,
        gap,
        new Quota(started, nanos, options.threads, options.maxSubproblems, options.mostOpen, this),
        new Request.Techniques(
            options.attack, options.optimisation, options.neuronSplits, options.onlyEvaluations),
        options.listener == null ? null : this,
        options.counterexample);
  }

  private static Outcome solve(Prover prover, Request request) {
    try {
      return prover.solve(request);
    } catch (Refusal e) {
      throw new InvalidInputException(String.valueOf(e.getMessage()), e);
    }
  }

  double seconds() {
    return (System.nanoTime() - started) / 1e9;
  }

  /** The seconds that are left of the timeout. */
  double remaining() {
    return Math.max(0, nanos - (System.nanoTime() - started)) / 1e9;
  }

  boolean isOver() {
    return remaining() == 0 || getAsBoolean() || Thread.currentThread().isInterrupted();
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
    return new Progress(seconds(), subproblems, open, ifFinite(bound), ifFinite(found));
  }

  private static @Nullable Outlook outlook(Outcome outcome, boolean float32, List<Case> cases) {
    if (reason(outcome.ending()) == null) {
      return null;
    }
    Prospects prospects = outcome.prospects();
    Remedy remedy = prospects.converging() ? Remedy.MORE_TIME : Remedy.SMALLER_REGION;
    if (prospects.stuck() && float32) {
      remedy = Remedy.REAL_ARITHMETIC;
    } else if (prospects.stuck()
        && cases.get(0).violation() instanceof Violation.Distance distance
        && Double.isFinite(distance.epsilon())) {
      remedy = Remedy.MEASURE;
    }
    return new Outlook(
        prospects.converging(),
        ifFinite(prospects.provedShare()),
        Optional.ofNullable(prospects.overflowing()),
        remedy);
  }

  private Result result(Outcome outcome, @Nullable Outlook outlook, @Nullable Witness witness) {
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
    return new Result(
        verdict,
        reason(outcome.ending()),
        outlook,
        outcome.routes(),
        state(outcome.subproblems(), outcome.open(), outcome.bound(), findings.found()),
        outputs,
        witness,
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
