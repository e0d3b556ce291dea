package org.hexagondiff.bound.optimise;

import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;

/** Where the optimiser left one row, for the same row of a child to start from. Immutable. */
public final class Tuning {
  /** No start but the cheap pass's choices. */
  public static final Tuning COLD =
      new Tuning(new Objective(new Form(0, 0)), new int[0], new float[0], new double[0]);

  final Objective objective;

  /** The slots, numbered over all stages. */
  final int[] slots;

  /** {@link TunedSubstitution#PARAMETERS} values per slot. */
  final float[] parameters;

  /** The multipliers of the objective's sides, then of the splits from the oldest on. */
  final double[] multipliers;

  Tuning(Objective objective, int[] slots, float[] parameters, double[] multipliers) {
    this.objective = objective;
    this.slots = slots;
    this.parameters = parameters;
    this.multipliers = multipliers;
  }

  /** Roughly the memory that it holds. */
  public long bytes() {
    return 4L * (slots.length + parameters.length) + 8L * multipliers.length;
  }
}
