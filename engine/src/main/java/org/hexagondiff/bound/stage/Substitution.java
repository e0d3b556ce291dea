package org.hexagondiff.bound.stage;

import org.hexagondiff.bound.rows.Strips;

/**
 * Replaces the coefficients on an activation's outputs by ones on its inputs, in the same strips.
 */
public interface Substitution {
  void substitute(ActivationBounds bounds, Strips strips, double[] constants);
}
