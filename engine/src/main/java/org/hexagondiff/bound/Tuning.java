package org.hexagondiff.bound;

/** Where the optimiser left one row, for the same row of a child to start from. Immutable. */
public final class Tuning {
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
