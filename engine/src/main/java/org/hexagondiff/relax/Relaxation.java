package org.hexagondiff.relax;

import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;

/**
 * Linearizes one layer. An instance belongs to one thread, and no method allocates. Ranges are
 * finite, ordered and smaller than 1e150, and may have no width.
 *
 * <p>A range that the activation does not admit gets infinite bounds. The exception is [0, 0],
 * which stands for a missing partner and gets zeros. So callers ask about every neuron that exists.
 */
public interface Relaxation {
  /** Fills {@code lines} for every slot of a layer that has no partner. */
  void lines(double[] lower, double[] upper, Lines lines);

  /** Fills all of {@code dbounds}. The gbounds are only read. */
  void linearize(Gbounds gbounds, Dbounds dbounds);

  /**
   * Writes three lines on one side of the function over a range, each as a slope and an intercept
   * from {@code at} on, in order of slope. They span the useful choices, so that an optimiser can
   * blend neighbours; they are all the same where one line is best everywhere.
   *
   * @return where the line of {@link #lines} lies among them: -1 is the first, 0 the second and 1
   *     the third. For tanh and sigmoid that line is a close approximation of the one named.
   */
  double choices(double lower, double upper, boolean above, double[] lines, int at);
}
