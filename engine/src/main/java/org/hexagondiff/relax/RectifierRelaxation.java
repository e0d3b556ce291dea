package org.hexagondiff.relax;

import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Rectifiers;
import org.hexagondiff.kernel.simd.Width;

/** Linearizes a rectifier, which is convex for a leak below 1 and concave above. */
final class RectifierRelaxation implements Relaxation {

  private final double leak;
  private final int slots;

  RectifierRelaxation(double leak, int slots) {
    this.leak = leak;
    this.slots = slots;
  }

  @Override
  public void lines(double[] lower, double[] upper, Lines lines) {
    boolean padded = Math.min(lower.length, upper.length) >= Width.padded(slots);
    Kernels.rectifiers(leak, padded, slots).lines(leak, lower, upper, lines, slots);
  }

  @Override
  public void linearize(Gbounds gbounds, Dbounds dbounds) {
    Rectifiers kernel = Kernels.rectifiers(leak, true, slots);
    kernel.lines(leak, gbounds.lx, gbounds.ux, dbounds.first(), slots);
    kernel.lines(leak, gbounds.ly, gbounds.uy, dbounds.second(), slots);
    kernel.planes(leak, gbounds, dbounds.lower(), dbounds.upper(), slots);
  }

  @Override
  public double choices(double lower, double upper, boolean above, double[] lines, int at) {
    boolean stable = lower >= 0 || upper <= 0;
    double arm = Rectifiers.armSlope(leak, lower, upper);
    if (stable || above == (leak <= 1)) {
      double slope = stable ? arm : Rectifiers.chordSlope(leak, lower, upper);
      double intercept = stable ? 0 : Rectifiers.chordIntercept(leak, slope, lower, upper);
      for (int k = at; k < at + 6; k += 2) {
        lines[k] = slope;
        lines[k + 1] = intercept;
      }
      return 0;
    }
    lines[at] = Math.min(leak, 1);
    lines[at + 2] = (leak + 1) / 2;
    lines[at + 4] = Math.max(leak, 1);
    lines[at + 1] = 0;
    lines[at + 3] = 0;
    lines[at + 5] = 0;
    return arm == lines[at] ? -1 : 1;
  }
}
