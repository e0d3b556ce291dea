package org.hexagondiff.search;

import org.jspecify.annotations.Nullable;

/**
 * How a run that decided nothing stood at its end.
 *
 * @param converging whether more work is likely to end it
 * @param stuck whether some bound is as low as splitting can get it
 * @param provedShare at least this share of the box is proved; NaN if that is not known
 * @param overflowing the tensor that may overflow, if any
 */
public record Prospects(
    boolean converging, boolean stuck, double provedShare, @Nullable String overflowing) {
  static final Prospects NONE = new Prospects(true, false, Double.NaN, null);
}
