package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.jspecify.annotations.Nullable;

/**
 * One branch-and-bound search: its threads, its limits, and what they have established together.
 */
final class Run {
  /** Most calls end sooner than a thread pays for its start. */
  private static final long HELPERS_AFTER_NANOS = 2_000_000;

  private static final long REPORT_NANOS = 100_000_000;
  private static final long IDLE_MILLIS = 5;

  final Request request;
  final Findings findings;
  final Frontier frontier;

  /** The distance sought, or null for the other violations. */
  final Violation.@Nullable Distance distance;

  private final Target target;
  private final Thread caller = Thread.currentThread();
  private final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final List<Thread> helpers = new ArrayList<>();
  private final AtomicLong subproblems = new AtomicLong();
  private final AtomicReference<@Nullable Ending> halt = new AtomicReference<>();
  private final double[] rootBounds;
  private int rootsLeft;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable Ending givenUp;
  private volatile double floor = Double.NEGATIVE_INFINITY;
  private volatile boolean exhausted;
  private long nextReport = Long.MAX_VALUE;

  Run(Target target, Request request, long memoryCap) {
    this.target = target;
    this.request = request;
    findings = new Findings(target.first.outputSize());
    frontier = new Frontier(memoryCap);
    distance = request.cases().get(0).violation() instanceof Violation.Distance d ? d : null;
    rootBounds = new double[target.differences.size()];
    for (Case sought : request.cases()) {
      frontier.add(Subproblem.root(sought));
    }
    rootsLeft = request.cases().size();
  }

  Outcome execute() {
    Worker own = target.hire();
    try {
      work(own);
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    joinHelpers();
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (frontier.size() > 0 || givenUp != null) {
      workers.forEach(Worker::settle);
    }
    Outcome outcome =
        new Outcome(
            ending(), subproblems.get(), frontier.size(), bound(), outputBounds(), findings);
    for (Worker worker : workers) {
      worker.leave();
      target.release(worker);
    }
    return outcome;
  }

  private void work(Worker worker) {
    worker.join(this, workers.size());
    workers.add(worker);
    while (!stopped() && !exhausted) {
      Subproblem next = frontier.take(worker);
      if (next != null) {
        frontier.finish(worker, worker.solve(next));
        if (Thread.currentThread() == caller) {
          startHelpers();
        }
      } else if (!awaitWork()) {
        return;
      }
    }
  }

  private boolean awaitWork() {
    try {
      return frontier.await(IDLE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      halt.compareAndSet(null, Ending.CANCELLED);
      return false;
    }
  }

  private void startHelpers() {
    while (helpers.size() < Math.min(request.threads(), frontier.size()) - 1
        && elapsed() > HELPERS_AFTER_NANOS) {
      Thread helper = new Thread(this::help, "hexagondiff-search");
      helper.setDaemon(true);
      helper.start();
      helpers.add(helper);
    }
  }

  private void help() {
    try {
      work(target.hire());
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  private void fail(Throwable thrown) {
    failure = thrown;
    halt.compareAndSet(null, Ending.CANCELLED);
  }

  private void joinHelpers() {
    boolean interrupted = false;
    for (Thread helper : helpers) {
      while (helper.isAlive()) {
        try {
          helper.join();
        } catch (InterruptedException e) {
          interrupted = true;
          halt.compareAndSet(null, Ending.CANCELLED);
        }
      }
    }
    if (interrupted) {
      caller.interrupt();
    }
  }

  private long elapsed() {
    return System.nanoTime() - request.started();
  }

  /**
   * Whether all work should end now. Long steps poll this, so it is also where progress is
   * reported.
   */
  boolean stopped() {
    if (halt.get() != null) {
      return true;
    }
    long elapsed = elapsed();
    if (findings.counterexample() != null) {
      halt.compareAndSet(null, Ending.REFUTED);
    } else if (elapsed >= request.nanos()) {
      halt.compareAndSet(null, Ending.TIMEOUT);
    } else if (request.cancelled().getAsBoolean() || caller.isInterrupted()) {
      halt.compareAndSet(null, Ending.CANCELLED);
    } else if (Thread.currentThread() == caller && elapsed >= nextReport) {
      report();
    }
    return halt.get() != null;
  }

  /** Reports the first bound at once. */
  void bounded() {
    if (Thread.currentThread() == caller && nextReport == Long.MAX_VALUE) {
      report();
    }
  }

  private void report() {
    if (request.listener() != null) {
      nextReport = elapsed() + REPORT_NANOS;
      request.listener().progress(subproblems.get(), frontier.size(), bound(), findings.found());
    }
  }

  /**
   * Counts one more subproblem, unless that would pass the limit. Those in hand may still finish.
   */
  boolean admit() {
    if (subproblems.incrementAndGet() <= request.maxSubproblems()) {
      return true;
    }
    subproblems.decrementAndGet();
    exhausted = true;
    return false;
  }

  /** Whether the run narrows an interval, and so has no fixed epsilon. */
  boolean measures() {
    return distance != null && distance.epsilon() == Double.POSITIVE_INFINITY;
  }

  /** Atoms with a bound below this need no more work. It never falls during a run. */
  double threshold() {
    if (distance == null) {
      return Math.max(0, floor);
    }
    double limit = distance.epsilon();
    if (measures()) {
      limit = findings.found() > 0 ? findings.found() * (1 + request.gap()) : 0;
    }
    return Math.max(
        floor, distance.metric() == Violation.Metric.L2 ? Math.nextDown(limit * limit) : limit);
  }

  /** Notes that a bound cannot be lowered, so that there is no proof and no use in lower ones. */
  synchronized void giveUp(double bound, Ending why) {
    givenUp = givenUp == Ending.OVERFLOW ? givenUp : why;
    floor = Math.max(floor, Math.nextUp(bound));
  }

  /** Takes a root's bounds on the outputs' differences. */
  synchronized void rootBounded(double[] bounds) {
    for (int k = 0; k < rootBounds.length; k++) {
      rootBounds[k] = Math.max(rootBounds[k], bounds[k]);
    }
    rootsLeft--;
  }

  /** Notes that a root was replaced by two. */
  synchronized void rootHalved() {
    rootsLeft++;
  }

  private Ending ending() {
    if (findings.counterexample() != null) {
      return Ending.REFUTED;
    }
    Ending halted = halt.get();
    if (frontier.size() > 0) {
      return halted != null ? halted : Ending.SUBPROBLEM_LIMIT;
    }
    if (givenUp == null || withinGap()) {
      return Ending.PROVED;
    }
    return halted != null && givenUp != Ending.OVERFLOW ? halted : givenUp;
  }

  /**
   * A bound that could not be lowered is good enough if the difference found has since caught up.
   */
  private boolean withinGap() {
    return measures() && bound() <= findings.found() * (1 + request.gap());
  }

  private double bound() {
    if (distance == null) {
      double bound = 0;
      for (double limit : rootOutputBounds()) {
        bound = Math.max(bound, limit);
      }
      return bound;
    }
    double bound = Math.max(0, frontier.bound(workers));
    return distance.metric() == Violation.Metric.L2 ? Math.nextUp(Math.sqrt(bound)) : bound;
  }

  private synchronized double[] rootOutputBounds() {
    double[] bounds = new double[target.first.outputSize()];
    for (int j = 0; j < bounds.length; j++) {
      boolean known = rootsLeft == 0 && rootBounds.length > 0;
      bounds[j] =
          known ? Math.max(rootBounds[2 * j], rootBounds[2 * j + 1]) : Double.POSITIVE_INFINITY;
    }
    return bounds;
  }

  private double[] outputBounds() {
    double[] bounds = rootOutputBounds();
    if (distance == null) {
      return bounds;
    }
    double[] searched = new double[bounds.length];
    if (distance.metric() == Violation.Metric.LINF) {
      gatherAtoms(searched);
    } else {
      Arrays.fill(searched, bound());
    }
    for (int j = 0; j < bounds.length; j++) {
      bounds[j] = Math.min(bounds[j], searched[j]);
    }
    return bounds;
  }

  /**
   * In the maximum norm, each output has two atoms, each either closed or open in every subproblem.
   */
  private void gatherAtoms(double[] outputs) {
    for (Worker worker : workers) {
      for (int atom = 0; atom < 2 * outputs.length; atom++) {
        outputs[atom / 2] = Math.max(outputs[atom / 2], worker.closedAtoms[atom]);
      }
    }
    for (Subproblem open : frontier.remaining()) {
      Subproblem.Heritage heritage = open.heritage;
      if (heritage == null) {
        Arrays.fill(outputs, Double.POSITIVE_INFINITY);
        return;
      }
      for (int k = 0; k < heritage.open().length; k++) {
        int output = heritage.open()[k] / 2;
        outputs[output] = Math.max(outputs[output], heritage.bounds()[k]);
      }
    }
  }
}
