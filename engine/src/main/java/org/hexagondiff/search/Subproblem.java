package org.hexagondiff.search;

import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.query.Case;
import org.jspecify.annotations.Nullable;

/** Part of a case's box, cut by splits on neurons, and the atoms that are still open there. */
final class Subproblem implements Comparable<Subproblem> {
  private static final int OVERHEAD_BYTES = 256;

  /** Every so many levels, a conjunction changes between its most promising part and its last. */
  private static final int PATIENCE = 16;

  /** What a subproblem takes over from the one that it was cut from. */
  @SuppressWarnings("ArrayRecordComponent")
  record Heritage(
      Goal goal, Snapshot gbounds, int[] open, double[] bounds, @Nullable Tuning tuning) {}

  final Case sought;
  final double[] lower;
  final double[] upper;
  final @Nullable Split splits;

  /** Whether the cut that made it was the newest split, and not one on an input. */
  final boolean neuronCut;

  final int depth;

  /** Nothing for a root. */
  final @Nullable Heritage heritage;

  /** The bound on the violation here, as far as it is known. */
  final double bound;

  Subproblem(
      Case sought,
      double[] lower,
      double[] upper,
      @Nullable Split splits,
      boolean neuronCut,
      int depth,
      @Nullable Heritage heritage,
      double bound) {
    this.sought = sought;
    this.lower = lower;
    this.upper = upper;
    this.splits = splits;
    this.neuronCut = neuronCut;
    this.depth = depth;
    this.heritage = heritage;
    this.bound = bound;
  }

  static Subproblem root(Case sought) {
    return new Subproblem(
        sought,
        sought.box().lower(),
        sought.box().upper(),
        null,
        false,
        0,
        null,
        Double.POSITIVE_INFINITY);
  }

  Subproblem half(int input, boolean above, @Nullable Heritage passed, double known) {
    double[] cut = (above ? lower : upper).clone();
    cut[input] = middle(input);
    return new Subproblem(
        sought, above ? cut : lower, above ? upper : cut, splits, false, depth + 1, passed, known);
  }

  Subproblem side(Split split, Heritage passed, double known) {
    return new Subproblem(sought, lower, upper, split, true, depth + 1, passed, known);
  }

  /** The same region, to be taken up again. */
  Subproblem again(Heritage passed, double known) {
    return new Subproblem(sought, lower, upper, splits, false, depth, passed, known);
  }

  /** Whether conjunctions work on their last part here. */
  boolean expands() {
    return depth / PATIENCE % 2 == 1;
  }

  /** The same region, at the next depth that {@link #expands}. */
  Subproblem expanded(Heritage passed, double known) {
    int next = depth - depth % PATIENCE + PATIENCE;
    return new Subproblem(sought, lower, upper, splits, false, next, passed, known);
  }

  private double middle(int input) {
    return 0.5 * lower[input] + 0.5 * upper[input];
  }

  boolean canHalve(int input) {
    return lower[input] < middle(input) && middle(input) < upper[input];
  }

  /** Roughly the memory that it holds, counting what it shares with its sibling in full. */
  long bytes() {
    long bytes = OVERHEAD_BYTES + (neuronCut ? 0 : 2L * Double.BYTES * lower.length);
    if (heritage != null) {
      bytes += heritage.gbounds().bytes() + 12L * heritage.open().length;
      bytes += heritage.tuning() == null ? 0 : heritage.tuning().bytes();
    }
    return bytes;
  }

  /** The worst bound comes first. */
  @Override
  public int compareTo(Subproblem other) {
    return Double.compare(other.bound, bound);
  }
}
