package org.hexagondiff.kernel.linearize;

import static org.hexagondiff.kernel.linearize.SigmoidConstants.D1;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.D2;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.N1;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.PEAK;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.SATURATED;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.SLOPE_ERROR;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.STEEPEST_TREND;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.VALUE_ERROR;

import org.hexagondiff.kernel.simd.Slack;

/** {@link Sigmoids} in plain loops. */
public final class SigmoidsScalar implements Sigmoids {
  /**
   * With {@code m = expm1(-2 |z|)}, tanh is {@code -m / (2 + m)}. A Taylor polynomial gives m for a
   * 128th of the argument within 3 u, and each of seven doublings {@code m (m + 2)} adds 2 u
   * without magnifying the relative error. The quotient at most doubles it, which makes 36 u.
   * Unlike the TANH operator, this gives the same bits on every CPU.
   */
  @Override
  public void tanh(double[] z, double[] out, int length) {
    for (int i = 0; i < length; i++) {
      double size = Math.abs(z[i]);
      double a = (size > SATURATED ? SATURATED : size) * (-2.0 / 128);
      double a2 = a * a;
      double a4 = a2 * a2;
      double low = (a * (1.0 / 120) + 1.0 / 24) * a2 + (a * (1.0 / 6) + 0.5);
      double middle = (a * (1.0 / 362880) + 1.0 / 40320) * a2 + (a * (1.0 / 5040) + 1.0 / 720);
      double high =
          (a * (1.0 / 6227020800L) + 1.0 / 479001600) * a2 + (a * (1.0 / 39916800) + 1.0 / 3628800);
      double m = ((high * a4 + middle) * a4 + low) * a2 + a;
      for (int doubling = 0; doubling < 7; doubling++) {
        m *= m + 2;
      }
      out[i] = (z[i] > 0 ? -m : m) / (m + 2);
    }
  }

  @Override
  public void touches(double side, TanhSamples range, double[] touch, int length) {
    double[] nears = side > 0 ? range.lower() : range.upper();
    double[] fars = side > 0 ? range.upper() : range.lower();
    for (int i = 0; i < length; i++) {
      double near = side * nears[i];
      double far = side * fars[i];
      double a = 0.5 * (Math.abs(near) - near);
      double tangent = a * (1 + N1 * a) / (2 + a * (D1 + D2 * a));
      touch[i] = Math.min(far, Math.max(0.5 * (near + far), tangent));
    }
  }

  @Override
  public void line(
      double side, TanhSamples range, double[] touch, double[] atTouch, Lines lines, int length) {
    double gain = range.gain();
    double offset = 1 - gain;
    double[] nears = side > 0 ? range.lower() : range.upper();
    double[] fars = side > 0 ? range.upper() : range.lower();
    double[] atNears = side > 0 ? range.atLower() : range.atUpper();
    double[] atFars = side > 0 ? range.atUpper() : range.atLower();
    double[] slopes = side > 0 ? lines.upperSlope : lines.lowerSlope;
    double[] intercepts = side > 0 ? lines.upperIntercept : lines.lowerIntercept;
    double[] extremes = side > 0 ? lines.most : lines.least;
    double floor = VALUE_ERROR * offset + Slack.UNDERFLOW;
    for (int i = 0; i < length; i++) {
      double near = side * nears[i];
      double atNear = side * atNears[i];
      double z = touch[i];
      double t = atTouch[i];
      double q = 1 - t * t;
      // The chord of a narrow range is noise, so it is kept between the slopes at its ends.
      double chord = (t - atNear) / (z - near);
      double nearSlope = 1 - atNear * atNear;
      double slope = Math.min(q - SLOPE_ERROR, chord > nearSlope ? chord : nearSlope);
      slope = 0.5 * (slope + Math.abs(slope));

      // Past z the curve gains on the line until its curvature, at least 2 t slope, turns it back.
      double gaining = q + SLOPE_ERROR - slope;
      double excess = Math.min(gaining * (side * fars[i] - z), 1 - t);
      excess = Math.min(excess, gaining * gaining / (4 * Math.abs(t * slope)));
      double height = Math.max(atNear - slope * near, t - slope * z + excess);
      double terms =
          slope * (Math.abs(near) + Math.abs(z)) + Math.abs(atNear) + Math.abs(t) + excess;
      slopes[i] = gain * gain * slope;
      intercepts[i] = offset + side * gain * (height + (VALUE_ERROR * terms + floor));

      double atFar = side * atFars[i];
      double extreme = Math.min(1, atFar + (VALUE_ERROR * Math.abs(atFar) + floor));
      extremes[i] = offset + side * gain * extreme;
    }
  }

  @Override
  public void slopes(TanhSamples first, TanhSamples second, Slopes slopes, int length) {
    double gain = first.gain();
    double scale = gain * gain;
    for (int i = 0; i < length; i++) {
      TanhSamples left = first.lower()[i] < second.lower()[i] ? first : second;
      TanhSamples right = first.upper()[i] > second.upper()[i] ? first : second;
      double lower = left.lower()[i];
      double upper = right.upper()[i];
      double atLower = 1 - left.atLower()[i] * left.atLower()[i];
      double atUpper = 1 - right.atUpper()[i] * right.atUpper()[i];
      double least = Math.min(atLower, atUpper) - SLOPE_ERROR;
      double most = (lower < 0 && upper > 0 ? 1 : Math.max(atLower, atUpper)) + SLOPE_ERROR;
      slopes.least()[i] = 0.5 * scale * (least + Math.abs(least));
      slopes.most()[i] = scale * most;

      // The second derivative of q is 4 q - 6 q^2, which bounds how far q strays from its chord.
      double width = upper - lower;
      double chord = (atUpper - atLower) / width;
      double trend = Math.abs(chord) < STEEPEST_TREND ? chord : 0;
      double bow = width * width * 0.125;
      double mostConvex = Math.max(least, Math.min(most, 1.0 / 3));
      double sag = (Math.max(0, mostConvex * (4 - 6 * mostConvex)) + SLOPE_ERROR) * bow;
      double bulge = (Math.max(0, most * (6 * most - 4)) + SLOPE_ERROR) * bow;
      double square = trend * trend;
      double peak = 1 + square * (0.25 + square * (1.0 / 24 + square * PEAK));
      double start = atLower - trend * lower;
      double end = atUpper - trend * upper;
      double higher = Math.max(start, end);
      double error = SLOPE_ERROR * (1 + Math.abs(trend) * (Math.abs(lower) + Math.abs(upper)));
      slopes.trend()[i] = scale * gain * trend;
      slopes.below()[i] = scale * (Math.min(start, end) - sag - error);
      slopes.above()[i] = scale * (Math.min(higher + bulge, Math.max(higher, peak)) + error);
    }
  }
}
