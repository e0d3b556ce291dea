package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Slack;

/** {@link Planes} in plain loops. */
public final class PlanesScalar implements Planes {
  @Override
  public void fit(double side, Gbounds sides, Slopes slopes, Plane plane, int length) {
    double[] slopeIfFalling = side > 0 ? slopes.least() : slopes.most();
    double[] slopeIfRising = side > 0 ? slopes.most() : slopes.least();
    double[] lineIfFalling = side > 0 ? slopes.below() : slopes.above();
    double[] lineIfRising = side > 0 ? slopes.above() : slopes.below();
    double[] trends = slopes.trend();
    for (int i = 0; i < length; i++) {
      double ld = sides.ld[i];
      double ud = sides.ud[i];
      double falling = slopeIfFalling[i];
      double rising = slopeIfRising[i];
      double rise = 0.5 * (ud + Math.abs(ud));
      double fall = 0.5 * (Math.abs(ld) - ld);
      double span = rise + fall;
      double turn = (rising - falling) * (span > 0 ? rise / span : 0);
      double slope = falling + turn;

      double nearest = ld > 0 ? ld : ud < 0 ? ud : 0;
      double shift = nearest * ((ld > 0 ? lineIfRising[i] : lineIfFalling[i]) - slope);
      double lean = 0.5 * nearest * trends[i];
      double centres = 0.5 * (sides.lx[i] + sides.ux[i] + sides.ly[i] + sides.uy[i]);
      if (!(side * (lean * centres + shift) < 0)) {
        shift = 0;
        lean = 0;
      }

      double reach = Math.abs(sides.lx[i]) + Math.abs(sides.ux[i]) + span;
      double terms =
          (Math.abs(falling) + Math.abs(rising) + Math.abs(lean)) * reach + Math.abs(shift);
      plane.onX[i] = lean - slope;
      plane.onY[i] = lean + slope;
      plane.intercept[i] = turn * fall + shift + side * (4 * Slack.SHORT * terms + Slack.UNDERFLOW);
    }
  }

  @Override
  public void weigh(
      double side, Gbounds sides, Lines first, Lines second, Plane plane, int length) {
    double[] xSlope = side > 0 ? first.lowerSlope : first.upperSlope;
    double[] xIntercept = side > 0 ? first.lowerIntercept : first.upperIntercept;
    double[] ySlope = side > 0 ? second.upperSlope : second.lowerSlope;
    double[] yIntercept = side > 0 ? second.upperIntercept : second.lowerIntercept;
    for (int i = 0; i < length; i++) {
      double onX = (plane.onX[i] + xSlope[i]) * (sides.lx[i] + sides.ux[i]);
      double onY = (plane.onY[i] - ySlope[i]) * (sides.ly[i] + sides.uy[i]);
      double excess = 0.5 * (onX + onY) + (plane.intercept[i] + xIntercept[i] - yIntercept[i]);
      plane.weight[i] = side * excess < 0 ? 1 : 0;
    }
  }
}
