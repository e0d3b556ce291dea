package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.ProductSlopes;
import org.hexagondiff.bound.stage.SplitChoice;

/** The optimiser, as operators see it. */
public interface Tuner {
  /** Takes the rows' peaks through an activation's relaxed slots, and improves their choices. */
  void descend(ActivationBounds bounds, Strips coefficients, Strips values, int rows);

  /** Offers an activation's unstable slots for a split. */
  void offerSplits(ActivationBounds bounds, int row, SplitChoice choice);

  /** The slopes of the last sweep. */
  ProductSlopes productSlopes();
}
