package org.hexagondiff.bound.stage;

import org.hexagondiff.bound.rows.Strips;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the coefficients on an activation's outputs by ones on its inputs, in the same strips.
 */
public interface Substitution {
  void substitute(ActivationBounds bounds, Strips strips, double[] constants);

  /** The slopes with which rows pass the remainders of products, or null if all are flat. */
  @Nullable ProductSlopes productSlopes();
}
