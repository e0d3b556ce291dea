package org.hexagondiff;

import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Whether a property holds around enough of a test set's samples.
 *
 * @param atLeast the share of the samples that must be equivalent, above 0 and at most 1
 * @param tally their verdicts, as {@link Survey#tally} counts them
 */
public record Gate(double atLeast, Tally tally) {
  /** The chance that {@link #lowerLimit} is above the true share is at most this. */
  private static final double RISK = 0.05;

  /** It outweighs the rounding of the sums behind that limit. */
  private static final double MARGIN = 1e-9;

  /**
   * Checks the share.
   *
   * @throws InvalidInputException if it is out of range, or there are no samples
   */
  public Gate {
    if (!(atLeast > 0 && atLeast <= 1) || tally.total() < 1) {
      throw new InvalidInputException("a gate needs samples, and a share above 0 and at most 1");
    }
  }

  /** Returns how many samples that is. The share counts as its decimal, so 0.07 of 100 is 7. */
  public int needed() {
    return BigDecimal.valueOf(atLeast)
        .multiply(BigDecimal.valueOf(tally.total()))
        .setScale(0, RoundingMode.CEILING)
        .intValueExact();
  }

  /**
   * Returns equivalent if it is passed, different if too many samples differ for that, and unknown
   * if the undecided ones would tell.
   */
  public Verdict verdict() {
    if (tally.equivalent() >= needed()) {
      return Verdict.EQUIVALENT;
    }
    return tally.equivalent() + tally.unknown() < needed() ? Verdict.DIFFERENT : Verdict.UNKNOWN;
  }

  /** Returns the share of the samples that is equivalent. */
  public double share() {
    return (double) tally.equivalent() / tally.total();
  }

  /**
   * Returns the exact one-sided 95% lower confidence limit (Clopper and Pearson's) on that share
   * among unseen samples. It holds if all are drawn independently from one source, and none served
   * to make or choose the models.
   */
  public double lowerLimit() {
    double low = 0;
    double high = share();
    while (high - low > MARGIN) {
      double middle = (low + high) / 2;
      if (chanceOfAsMany(middle) > RISK) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return Math.max(0, low - MARGIN);
  }

  /** The binomial tail, for a true share below the one seen, so that its terms only shrink. */
  private double chanceOfAsMany(double share) {
    int total = tally.total();
    int seen = tally.equivalent();
    double log = seen * Math.log(share) + (total - seen) * Math.log1p(-share);
    for (int k = 1; k <= total - seen; k++) {
      log += Math.log((double) (seen + k) / k);
    }
    double term = Math.exp(log);
    double chance = 0;
    for (int k = seen; k <= total; k++) {
      chance += term;
      term *= (total - k) * share / ((k + 1) * (1 - share));
    }
    return chance;
  }
}
