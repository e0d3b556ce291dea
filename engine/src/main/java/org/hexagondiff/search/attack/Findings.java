package org.hexagondiff.search.attack;

import java.util.concurrent.atomic.AtomicLongArray;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.DistanceGoal;
import org.jspecify.annotations.Nullable;

/** What the threads of one call have seen so far. Thread-safe; only {@link #worst} takes a lock. */
public final class Findings {
  /** Marks an output that was never seen. Differences are kept as bits, which order as they do. */
  private static final long NOTHING = -1;

  private final AtomicLongArray perOutput;
  private volatile double found = Double.NaN;
  private volatile @Nullable Sample counterexample;
  private volatile boolean evaluated;
  private double[] input = {};
  private final double[] first;
  private final double[] second;

  public Findings(int outputs) {
    perOutput = new AtomicLongArray(outputs);
    for (int j = 0; j < outputs; j++) {
      perOutput.setPlain(j, NOTHING);
    }
    first = new double[outputs];
    second = new double[outputs];
  }

  public int outputs() {
    return first.length;
  }

  /**
   * The largest difference seen, in the violation's metric or else the maximum norm. NaN if nothing
   * was tried.
   */
  public double found() {
    return found;
  }

  /** The largest difference seen in one output, or NaN if nothing was tried. */
  public double found(int output) {
    long bits = perOutput.get(output);
    return bits == NOTHING ? Double.NaN : Double.longBitsToDouble(bits);
  }

  /** A copy of the sample behind {@link #found()}. */
  public synchronized @Nullable Sample worst() {
    return Double.isNaN(found) ? null : new Sample(input.clone(), first.clone(), second.clone());
  }

  /** The first violation that was confirmed. */
  public @Nullable Sample counterexample() {
    return counterexample;
  }

  /**
   * The distance that needs no more work: epsilon, or a gap above what was found. It never falls.
   */
  public double accepted(Violation.Distance sought, double gap) {
    double seen = found;
    return !sought.measures() ? sought.epsilon() : seen > 0 ? seen * (1 + gap) : 0;
  }

  public boolean isRefuted() {
    return counterexample != null;
  }

  /** Notes one evaluation, copying what it keeps. The distance is finite. */
  void record(double distance, double rtol, double[] at, double[] x, double[] y) {
    for (int j = 0; j < first.length; j++) {
      long bits = Double.doubleToRawLongBits(DistanceGoal.excess(rtol, x[j], y[j]));
      long known = perOutput.get(j);
      while (bits > known && !perOutput.compareAndSet(j, known, bits)) {
        known = perOutput.get(j);
      }
    }
    if (beats(distance)) {
      keep(distance, at, x, y);
    }
  }

  /** Whether the answer rests on {@link Runs}, and so is no proof. */
  public boolean isEvaluated() {
    return evaluated;
  }

  /** Notes that runs give the bound. */
  public void markEvaluated() {
    evaluated = true;
  }

  synchronized void report(Sample confirmed, boolean byRuns) {
    if (counterexample == null) {
      evaluated = byRuns;
      counterexample = confirmed;
    }
  }

  private boolean beats(double distance) {
    double known = found;
    return distance > known || Double.isNaN(known);
  }

  private synchronized void keep(double distance, double[] at, double[] x, double[] y) {
    if (!beats(distance)) {
      return;
    }
    if (input.length != at.length) {
      input = new double[at.length];
    }
    System.arraycopy(at, 0, input, 0, input.length);
    System.arraycopy(x, 0, first, 0, first.length);
    System.arraycopy(y, 0, second, 0, second.length);
    found = distance;
  }
}
