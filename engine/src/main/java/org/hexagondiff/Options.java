package org.hexagondiff;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.query.Case;
import org.hexagondiff.search.Observer;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.Route;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** The limits and switches of one call. Immutable: each {@code with} method returns a copy. */
public final class Options implements Cloneable {
  private static final int MAX_THREADS = 1024;

  @Nullable Duration timeout;
  int threads = 1;
  long maxSubproblems = Long.MAX_VALUE;
  boolean attack = true;
  boolean optimisation = true;
  boolean neuronSplits = true;
  Arithmetic arithmetic = Arithmetic.REAL;
  boolean arithmeticNamed;
  @Nullable Cancellation cancellation;
  @Nullable Consumer<Progress> listener;
  @Nullable Part part;
  int mostOpen = Integer.MAX_VALUE;
  long onlyEvaluations;
  Observer observer = Observer.NONE;

  private Options() {}

  /** Returns no limits, the calling thread alone, no arithmetic named and every technique on. */
  public static Options defaults() {
    return new Options();
  }

  /** Gives up with an unknown verdict after this long. */
  public Options withTimeout(Duration timeout) {
    require(!timeout.isNegative(), "the timeout must not be negative");
    Options copy = copy();
    copy.timeout = timeout;
    return copy;
  }

  /** Searches on this many threads, the caller's included. With one, a call is repeatable. */
  public Options withThreads(int threads) {
    require(threads >= 1 && threads <= MAX_THREADS, "threads must be from 1 to " + MAX_THREADS);
    Options copy = copy();
    copy.threads = threads;
    return copy;
  }

  /** Gives up after bounding this many subproblems; each box of the region is one. */
  public Options withMaxSubproblems(long maxSubproblems) {
    require(maxSubproblems >= 1, "the subproblem limit must be at least 1");
    Options copy = copy();
    copy.maxSubproblems = maxSubproblems;
    return copy;
  }

  /** Switches every search for counterexamples on or off. */
  public Options withAttack(boolean attack) {
    Options copy = copy();
    copy.attack = attack;
    return copy;
  }

  /** Switches the gradient steps that tighten bounds on or off. */
  public Options withOptimisation(boolean optimisation) {
    Options copy = copy();
    copy.optimisation = optimisation;
    return copy;
  }

  /** Allows or forbids splits on neurons; inputs can always be split. */
  public Options withNeuronSplits(boolean neuronSplits) {
    Options copy = copy();
    copy.neuronSplits = neuronSplits;
    return copy;
  }

  /**
   * Names the arithmetic that a proof covers. Unless it is named, a proof is in real numbers, but
   * does not stand if a few runs in float32 break it: see {@link Reason#FLOAT32}.
   */
  public Options withArithmetic(Arithmetic arithmetic) {
    Options copy = copy();
    copy.arithmetic = arithmetic;
    copy.arithmeticNamed = true;
    return copy;
  }

  /** Stops when the token is cancelled. Interrupting the calling thread has the same effect. */
  public Options withCancellation(Cancellation cancellation) {
    Options copy = copy();
    copy.cancellation = cancellation;
    return copy;
  }

  /** Reports on the calling thread after the first bound, and up to ten times a second. */
  public Options withListener(Consumer<Progress> listener) {
    Options copy = copy();
    copy.listener = listener;
    return copy;
  }

  /** Proves only one part of a property's {@link Division}. A counterexample may lie in any. */
  public Options withPart(Part part) {
    Options copy = copy();
    copy.part = part;
    return copy;
  }

  /** Stops when enough subproblems are open for this many parts, and keeps them in the result. */
  Options untilOpen(int subproblems) {
    Options copy = copy();
    copy.mostOpen = subproblems;
    return copy;
  }

  /** Bounds nothing, and seeks a counterexample for this many evaluations. */
  Options onlyAttacking(long evaluations) {
    Options copy = copy();
    copy.onlyEvaluations = evaluations;
    return copy;
  }

  Options observed(Observer tracker) {
    Options copy = copy();
    copy.observer = tracker;
    return copy;
  }

  /** Starts the clock of a call. */
  Quota startQuota() {
    long nanos = timeout == null ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(timeout);
    Cancellation token = cancellation == null ? new Cancellation() : cancellation;
    return new Quota(
        System.nanoTime(),
        nanos,
        threads,
        maxSubproblems,
        mostOpen,
        Limits.OPEN_BYTES,
        token::isCancelled);
  }

  /** The request for the options' part of some cases. */
  Request request(@Nullable Prefix prefix, List<Case> cases, double gap, Quota quota) {
    Consumer<Progress> hearer = listener;
    return new Request(
        prefix,
        cases,
        part == null ? Route.roots(cases.size()) : part.routes,
        gap,
        quota,
        new Request.Techniques(attack, optimisation, neuronSplits, onlyEvaluations),
        hearer == null
            ? null
            : (subproblems, open, bound, found) ->
                hearer.accept(Progress.of(quota, subproblems, open, bound, found)),
        observer);
  }

  private Options copy() {
    try {
      return (Options) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new InvalidInputException(message);
    }
  }
}
