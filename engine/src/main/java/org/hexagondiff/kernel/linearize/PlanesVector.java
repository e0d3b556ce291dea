package org.hexagondiff.kernel.linearize;

import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;
import org.hexagondiff.kernel.simd.Slack;

/** {@link PlanesScalar}, a vector at a time. */
public final class PlanesVector implements Planes {
  @Override
  public void fit(double side, Gbounds sides, Slopes slopes, Plane plane, int length) {
    lean(side, sides, slopes, plane, length);
    finish(side, sides, slopes, plane, length);
  }

  /** Leaves the lean, the turn and the shift in the plane's three arrays. */
  private static void lean(double side, Gbounds sides, Slopes slopes, Plane plane, int length) {
    double[] slopeIfFalling = side > 0 ? slopes.least() : slopes.most();
    double[] slopeIfRising = side > 0 ? slopes.most() : slopes.least();
    double[] lineIfFalling = side > 0 ? slopes.below() : slopes.above();
    double[] lineIfRising = side > 0 ? slopes.above() : slopes.below();
    double[] trends = slopes.trend();
    DoubleVector zero = DoubleVector.broadcast(SPECIES, 0.0);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector ld = DoubleVector.fromArray(SPECIES, sides.ld, i);
      DoubleVector ud = DoubleVector.fromArray(SPECIES, sides.ud, i);
      DoubleVector falling = DoubleVector.fromArray(SPECIES, slopeIfFalling, i);
      DoubleVector rising = DoubleVector.fromArray(SPECIES, slopeIfRising, i);
      DoubleVector rise = ud.add(ud.abs()).mul(0.5);
      DoubleVector fall = ld.abs().sub(ld).mul(0.5);
      DoubleVector span = rise.add(fall);
      DoubleVector turn =
          rising.sub(falling).mul(zero.blend(rise.div(span), span.compare(GT, zero)));
      DoubleVector slope = falling.add(turn);

      DoubleVector lx = DoubleVector.fromArray(SPECIES, sides.lx, i);
      DoubleVector ux = DoubleVector.fromArray(SPECIES, sides.ux, i);
      VectorMask<Double> rises = ld.compare(GT, zero);
      DoubleVector nearest = zero.blend(ud, ud.compare(LT, zero)).blend(ld, rises);
      DoubleVector line =
          DoubleVector.fromArray(SPECIES, lineIfFalling, i)
              .blend(DoubleVector.fromArray(SPECIES, lineIfRising, i), rises);
      DoubleVector shift = nearest.mul(line.sub(slope));
      DoubleVector lean = nearest.mul(0.5).mul(DoubleVector.fromArray(SPECIES, trends, i));
      DoubleVector centres =
          lx.add(ux)
              .add(DoubleVector.fromArray(SPECIES, sides.ly, i))
              .add(DoubleVector.fromArray(SPECIES, sides.uy, i))
              .mul(0.5);
      VectorMask<Double> leans = lean.mul(centres).add(shift).mul(side).compare(LT, zero);
      zero.blend(lean, leans).intoArray(plane.onX, i);
      turn.intoArray(plane.onY, i);
      zero.blend(shift, leans).intoArray(plane.intercept, i);
    }
  }

  private static void finish(double side, Gbounds sides, Slopes slopes, Plane plane, int length) {
    double[] slopeIfFalling = side > 0 ? slopes.least() : slopes.most();
    double[] slopeIfRising = side > 0 ? slopes.most() : slopes.least();
    for (int i = 0; i < length; i += LANES) {
      DoubleVector ld = DoubleVector.fromArray(SPECIES, sides.ld, i);
      DoubleVector ud = DoubleVector.fromArray(SPECIES, sides.ud, i);
      DoubleVector lx = DoubleVector.fromArray(SPECIES, sides.lx, i);
      DoubleVector ux = DoubleVector.fromArray(SPECIES, sides.ux, i);
      DoubleVector falling = DoubleVector.fromArray(SPECIES, slopeIfFalling, i);
      DoubleVector rising = DoubleVector.fromArray(SPECIES, slopeIfRising, i);
      DoubleVector lean = DoubleVector.fromArray(SPECIES, plane.onX, i);
      DoubleVector turn = DoubleVector.fromArray(SPECIES, plane.onY, i);
      DoubleVector shift = DoubleVector.fromArray(SPECIES, plane.intercept, i);
      DoubleVector fall = ld.abs().sub(ld).mul(0.5);
      DoubleVector span = ud.add(ud.abs()).mul(0.5).add(fall);
      DoubleVector slope = falling.add(turn);
      DoubleVector reach = lx.abs().add(ux.abs()).add(span);
      DoubleVector terms =
          falling.abs().add(rising.abs()).add(lean.abs()).mul(reach).add(shift.abs());
      DoubleVector error = terms.mul(4 * Slack.SHORT).add(Slack.UNDERFLOW).mul(side);
      lean.sub(slope).intoArray(plane.onX, i);
      lean.add(slope).intoArray(plane.onY, i);
      turn.mul(fall).add(shift).add(error).intoArray(plane.intercept, i);
    }
  }

  @Override
  public void weigh(
      double side, Gbounds sides, Lines first, Lines second, Plane plane, int length) {
    double[] xSlope = side > 0 ? first.lowerSlope : first.upperSlope;
    double[] xIntercept = side > 0 ? first.lowerIntercept : first.upperIntercept;
    double[] ySlope = side > 0 ? second.upperSlope : second.lowerSlope;
    double[] yIntercept = side > 0 ? second.upperIntercept : second.lowerIntercept;
    DoubleVector zero = DoubleVector.broadcast(SPECIES, 0.0);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector x =
          DoubleVector.fromArray(SPECIES, sides.lx, i)
              .add(DoubleVector.fromArray(SPECIES, sides.ux, i));
      DoubleVector y =
          DoubleVector.fromArray(SPECIES, sides.ly, i)
              .add(DoubleVector.fromArray(SPECIES, sides.uy, i));
      DoubleVector onX =
          DoubleVector.fromArray(SPECIES, plane.onX, i)
              .add(DoubleVector.fromArray(SPECIES, xSlope, i));
      DoubleVector onY =
          DoubleVector.fromArray(SPECIES, plane.onY, i)
              .sub(DoubleVector.fromArray(SPECIES, ySlope, i));
      DoubleVector constant =
          DoubleVector.fromArray(SPECIES, plane.intercept, i)
              .add(DoubleVector.fromArray(SPECIES, xIntercept, i))
              .sub(DoubleVector.fromArray(SPECIES, yIntercept, i));
      DoubleVector excess = onX.mul(x).add(onY.mul(y)).mul(0.5).add(constant);
      zero.blend(1.0, excess.mul(side).compare(LT, zero)).intoArray(plane.weight, i);
    }
  }
}
