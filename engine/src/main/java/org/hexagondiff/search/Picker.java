package org.hexagondiff.search;

import org.eclipse.collections.api.list.primitive.IntList;
import org.eclipse.collections.api.list.primitive.MutableIntList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.graph.Limits;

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

  /** So is one of few inputs, if its share of all kinks comes to this many of them. */
  private static final double KINKS_WORTH = 3;

  /** A bound seldom falls faster than this power of the neurons' widths. */
  private static final double ORDER = 6;

  private static final int MOST_HALVINGS = 3;

  private final Workspace workspace;
  private final boolean neuronSplits;

  Picker(Workspace workspace, boolean neuronSplits) {
    this.workspace = workspace;
    this.neuronSplits = neuronSplits;
  }

  Move pick(Piece piece) {
    int input = workspace.shares().largest();
    boolean dominant =
        input >= 0
            && piece.canHalve(input)
            && (!neuronSplits || outweighsAnyNeuron(workspace.shares().share(input)));
    if (!dominant) {
      return Move.OPTIMISE;
    }
    // Halving a box around a few kinks never ends.
    return neuronSplits && workspace.isNearlyLinear(Limits.FEW_KINKS) ? Move.CUT : Move.HALVE;
  }

  private boolean outweighsAnyNeuron(double share) {
    return share >= CONCENTRATED
        || (workspace.shares().areFew() && share * workspace.kinks() >= KINKS_WORTH);
  }

  /**
   * The inputs for {@link Move#HALVE}, in turn. Halves that have no chance to close are halved
   * again before anything is spent on bounding them.
   *
   * @param excess how many times too large the bound is
   */
  IntList inputs(double excess) {
    double[] shares = workspace.shares().toArray();
    MutableIntList inputs = new IntArrayList(MOST_HALVINGS);
    double width = 1;
    do {
      int largest = 0;
      for (int input = 1; input < shares.length; input++) {
        largest = shares[input] > shares[largest] ? input : largest;
      }
      inputs.add(largest);
      shares[largest] /= 2;
      width -= shares[largest];
    } while (inputs.size() < MOST_HALVINGS && excess * Math.pow(width, ORDER) > 1);
    return inputs;
  }
}
