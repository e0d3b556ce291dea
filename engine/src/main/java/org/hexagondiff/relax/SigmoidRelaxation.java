package org.hexagondiff.relax;

import org.hexagondiff.activation.curve.Curve;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Sigmoids;
import org.hexagondiff.kernel.linearize.Slopes;
import org.hexagondiff.kernel.linearize.TanhSamples;
import org.hexagondiff.kernel.simd.Width;
import org.hexagondiff.relax.envelope.Envelope;

/** Linearizes tanh or the logistic function on the {@link Sigmoids} kernels, without iteration. */
final class SigmoidRelaxation extends EnvelopeRelaxation {

  private final TanhSamples x;
  private final TanhSamples y;
  private final double[] touch;
  private final double[] atTouch;

  /** The curve is {@code 1 - gain + gain * tanh(gain * x)}, for a gain of 1 or 1/2. */
  SigmoidRelaxation(Curve curve, double gain, int slots) {
    super(Envelope.of(curve), slots);
    x = TanhSamples.of(gain, slots);
    y = TanhSamples.of(gain, slots);
    touch = new double[Width.padded(slots)];
    atTouch = new double[Width.padded(slots)];
  }

  @Override
  public void lines(double[] lower, double[] upper, Lines lines) {
    lines(lower, upper, x, lines);
  }

  private void lines(double[] lower, double[] upper, TanhSamples range, Lines lines) {
    Sigmoids kernel = Kernels.sigmoids();
    scale(range.gain(), lower, range.lower());
    scale(range.gain(), upper, range.upper());
    kernel.tanh(range.lower(), range.atLower(), slots);
    kernel.tanh(range.upper(), range.atUpper(), slots);
    for (int side = -1; side <= 1; side += 2) {
      kernel.touches(side, range, touch, slots);
      kernel.tanh(touch, atTouch, slots);
      kernel.line(side, range, touch, atTouch, lines, slots);
    }
  }

  private void scale(double gain, double[] from, double[] to) {
    for (int i = 0; i < slots; i++) {
      to[i] = gain * from[i];
    }
  }

  @Override
  void linesAndSlopes(Gbounds gbounds, Lines first, Lines second, Slopes slopes) {
    lines(gbounds.lx, gbounds.ux, x, first);
    lines(gbounds.ly, gbounds.uy, y, second);
    Kernels.sigmoids().slopes(x, y, slopes, slots);
  }
}
