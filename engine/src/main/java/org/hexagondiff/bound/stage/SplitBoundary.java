package org.hexagondiff.bound.stage;

import org.hexagondiff.graph.Activation;

/** How the two sides of a split meet, in the tensor that a stage bounds. */
public sealed interface SplitBoundary {
  /** Both sides hold the point. */
  SplitBoundary CLOSED = new Zero(false, false);

  /** Leaves zero out of the side on which an activation jumps away from its value there. */
  static SplitBoundary of(Activation activation) {
    boolean above = activation.jumpWithin(0, Double.MIN_VALUE) == 0;
    return new Zero(above, !above && activation.jumpWithin(-Double.MIN_VALUE, 0) == 0);
  }

  /** The tensor of a split's atom, which must not be negative wherever the split holds. */
  int atomTensor(int bounded);

  /** Whether the two sides of a split at this point leave out no input. */
  boolean covers(int slot, double point);

  /** Where a side's gbound ends. */
  double end(double point, boolean above);

  /**
   * One side may leave out zero itself. Its gbound then starts at the least double, and every
   * allowance for underflow covers the reals before that.
   */
  record Zero(boolean openAbove, boolean openBelow) implements SplitBoundary {
    @Override
    public int atomTensor(int bounded) {
      return bounded;
    }

    @Override
    public boolean covers(int slot, double point) {
      return true;
    }

    @Override
    public double end(double point, boolean above) {
      if (point == 0 && (above ? openAbove : openBelow)) {
        return above ? Double.MIN_VALUE : -Double.MIN_VALUE;
      }
      return point;
    }
  }

  /**
   * A quantiser's value is split halfway between two multiples of its step. What it reads then lies
   * on the same side of that point, however a tie goes.
   */
  record Grid(int input, double[] steps) implements SplitBoundary {
    /** Up to this many steps from zero, doubles tell the points of the grid well apart. */
    public static final double FARTHEST = 0x1p40;

    @Override
    public int atomTensor(int bounded) {
      return input;
    }

    @Override
    public boolean covers(int slot, double point) {
      double below = Math.floor(point / steps[slot]);
      return Math.abs(below) < FARTHEST && point == (below + 0.5) * steps[slot];
    }

    @Override
    public double end(double point, boolean above) {
      return point;
    }
  }
}
