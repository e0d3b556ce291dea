package org.hexagondiff;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What an unknown verdict leaves to go on.
 *
 * @param moreTimeHelps whether the search was closing in fast enough to end within about a hundred
 *     times the work; an estimate
 * @param provedShare at least this share of the region's volume is proved, where that is known
 * @param overflowing the tensor that may overflow or leave its function's domain, if that is why
 *     there is no bound
 * @param remedy what to try next
 * @param estimate what the region would need, if it is too large for the limits
 */
public record Outlook(
    boolean moreTimeHelps,
    OptionalDouble provedShare,
    Optional<String> overflowing,
    Remedy remedy,
    Optional<Estimate> estimate) {
  /** With no estimate. */
  public Outlook(
      boolean moreTimeHelps,
      OptionalDouble provedShare,
      Optional<String> overflowing,
      Remedy remedy) {
    this(moreTimeHelps, provedShare, overflowing, remedy, Optional.empty());
  }
}
