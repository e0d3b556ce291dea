package org.hexagondiff.search;

import org.jspecify.annotations.Nullable;

/**
 * How a run that decided nothing stood at its end.
 *
 * @param converging whether more work is likely to end it
 * @param stuck whether some bound is as low as splitting can get it
 * @param provedShare at least this share of the box is proved; NaN if that is not known
 * @param overflowing the tensor that may overflow, if any
 * @param cost what the region was estimated to need, if that does not fit
 */
public record Prospects(
    boolean converging,
    boolean stuck,
    double provedShare,
    @Nullable String overflowing,
    @Nullable PassCost cost) {
  static final Prospects NONE = new Prospects(true, false, Double.NaN, null);
  static final Prospects STUCK = new Prospects(false, true, Double.NaN, null);

  Prospects(boolean converging, boolean stuck, double provedShare, @Nullable String overflowing) {
    this(converging, stuck, provedShare, overflowing, null);
  }

  /** The same, but nothing shows that more work would end it. */
  Prospects doubtful(@Nullable PassCost needed) {
    return new Prospects(false, stuck, provedShare, overflowing, needed);
  }
}
