package org.hexagondiff.search;

import org.hexagondiff.bound.Workspace;

/** Picks the way to treat a subproblem that the cheap pass leaves open. */
final class Picker {
  /** A way to go on. */
  enum Move {
    /** Halves the input that has the largest share of the unstable neurons' widths. */
    HALVE,
    /** Splits a neuron, since few kinks are left and cuts along them make the bound exact. */
    CUT,
    /** Optimises the bounds and then splits a neuron, since no input dominates. */
    OPTIMISE
  }

  /** An input with this share of the unstable neurons' widths is a better split than any neuron. */
  private static final double CONCENTRATED = 0.15;

  /** Halving a box around a few kinks never ends. */
  private static final int FEW_KINKS = 32;

  private final Workspace workspace;
  private final boolean neuronSplits;

  Picker(Workspace workspace, boolean neuronSplits) {
    this.workspace = workspace;
    this.neuronSplits = neuronSplits;
  }

  Move pick(Piece piece) {
    int input = input();
    boolean dominant =
        input >= 0
            && piece.canHalve(input)
            && (workspace.shares().share(input) >= CONCENTRATED || !neuronSplits);
    if (!dominant) {
      return Move.OPTIMISE;
    }
    return neuronSplits && workspace.isNearlyLinear(FEW_KINKS) ? Move.CUT : Move.HALVE;
  }

  /** The input for {@link Move#HALVE}. */
  int input() {
    return workspace.shares().largest();
  }
}
