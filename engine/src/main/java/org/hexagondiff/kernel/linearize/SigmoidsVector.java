package org.hexagondiff.kernel.linearize;

import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.D1;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.D2;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.N1;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.PEAK;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.SATURATED;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.SLOPE_ERROR;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.STEEPEST_TREND;
import static org.hexagondiff.kernel.linearize.SigmoidConstants.VALUE_ERROR;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;
import org.hexagondiff.kernel.simd.Slack;

/**
 * {@link SigmoidsScalar}, a vector at a time. The long loops call no helper, since a vector that
 * crosses a call that is not inlined is allocated.
 */
public final class SigmoidsVector implements Sigmoids {
  @Override
  public void tanh(double[] z, double[] out, int length) {
    DoubleVector limit = DoubleVector.broadcast(SPECIES, SATURATED);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector signed = DoubleVector.fromArray(SPECIES, z, i);
      DoubleVector size = signed.abs();
      DoubleVector a = size.blend(limit, size.compare(GT, limit)).mul(-2.0 / 128);
      DoubleVector a2 = a.mul(a);
      DoubleVector a4 = a2.mul(a2);
      DoubleVector low = a.mul(1.0 / 120).add(1.0 / 24).mul(a2).add(a.mul(1.0 / 6).add(0.5));
      DoubleVector middle =
          a.mul(1.0 / 362880).add(1.0 / 40320).mul(a2).add(a.mul(1.0 / 5040).add(1.0 / 720));
      DoubleVector high =
          a.mul(1.0 / 6227020800L)
              .add(1.0 / 479001600)
              .mul(a2)
              .add(a.mul(1.0 / 39916800).add(1.0 / 3628800));
      DoubleVector m = high.mul(a4).add(middle).mul(a4).add(low).mul(a2).add(a);
      m = m.mul(m.add(2.0));
      m = m.mul(m.add(2.0));
      m = m.mul(m.add(2.0));
      m = m.mul(m.add(2.0));
      m = m.mul(m.add(2.0));
      m = m.mul(m.add(2.0));
      m = m.mul(m.add(2.0));
      m.blend(m.neg(), signed.compare(GT, 0.0)).div(m.add(2.0)).intoArray(out, i);
    }
  }

  @Override
  public void touches(double side, TanhSamples range, double[] touch, int length) {
    double[] nears = side > 0 ? range.lower() : range.upper();
    double[] fars = side > 0 ? range.upper() : range.lower();
    for (int i = 0; i < length; i += LANES) {
      DoubleVector near = DoubleVector.fromArray(SPECIES, nears, i).mul(side);
      DoubleVector far = DoubleVector.fromArray(SPECIES, fars, i).mul(side);
      DoubleVector a = near.abs().sub(near).mul(0.5);
      DoubleVector tangent = a.mul(N1).add(1.0).mul(a).div(a.mul(D2).add(D1).mul(a).add(2.0));
      near.add(far).mul(0.5).max(tangent).min(far).intoArray(touch, i);
    }
  }

  @Override
  public void line(
      double side, TanhSamples range, double[] touch, double[] atTouch, Lines lines, int length) {
    tilt(side, range, touch, atTouch, lines, length);
    lift(side, range, touch, atTouch, lines, length);
  }

  /** Leaves the slope on tanh and its excess in the line's two arrays. */
  private static void tilt(
      double side, TanhSamples range, double[] touch, double[] atTouch, Lines lines, int length) {
    double[] nears = side > 0 ? range.lower() : range.upper();
    double[] atNears = side > 0 ? range.atLower() : range.atUpper();
    double[] slopes = side > 0 ? lines.upperSlope : lines.lowerSlope;
    double[] intercepts = side > 0 ? lines.upperIntercept : lines.lowerIntercept;
    double[] fars = side > 0 ? range.upper() : range.lower();
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector near = DoubleVector.fromArray(SPECIES, nears, i).mul(side);
      DoubleVector atNear = DoubleVector.fromArray(SPECIES, atNears, i).mul(side);
      DoubleVector z = DoubleVector.fromArray(SPECIES, touch, i);
      DoubleVector t = DoubleVector.fromArray(SPECIES, atTouch, i);
      DoubleVector q = one.sub(t.mul(t));
      DoubleVector chord = t.sub(atNear).div(z.sub(near));
      DoubleVector nearSlope = one.sub(atNear.mul(atNear));
      DoubleVector slope =
          nearSlope.blend(chord, chord.compare(GT, nearSlope)).min(q.sub(SLOPE_ERROR));
      slope = slope.add(slope.abs()).mul(0.5);

      DoubleVector gaining = q.add(SLOPE_ERROR).sub(slope);
      DoubleVector excess =
          DoubleVector.fromArray(SPECIES, fars, i).mul(side).sub(z).mul(gaining).min(one.sub(t));
      excess = excess.min(gaining.mul(gaining).div(t.mul(slope).abs().mul(4.0)));
      slope.intoArray(slopes, i);
      excess.intoArray(intercepts, i);
    }
  }

  private static void lift(
      double side, TanhSamples range, double[] touch, double[] atTouch, Lines lines, int length) {
    double gain = range.gain();
    double offset = 1 - gain;
    double[] nears = side > 0 ? range.lower() : range.upper();
    double[] atNears = side > 0 ? range.atLower() : range.atUpper();
    double[] slopes = side > 0 ? lines.upperSlope : lines.lowerSlope;
    double[] intercepts = side > 0 ? lines.upperIntercept : lines.lowerIntercept;
    double[] atFars = side > 0 ? range.atUpper() : range.atLower();
    double[] extremes = side > 0 ? lines.most : lines.least;
    double floor = VALUE_ERROR * offset + Slack.UNDERFLOW;
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector near = DoubleVector.fromArray(SPECIES, nears, i).mul(side);
      DoubleVector atNear = DoubleVector.fromArray(SPECIES, atNears, i).mul(side);
      DoubleVector z = DoubleVector.fromArray(SPECIES, touch, i);
      DoubleVector t = DoubleVector.fromArray(SPECIES, atTouch, i);
      DoubleVector slope = DoubleVector.fromArray(SPECIES, slopes, i);
      DoubleVector excess = DoubleVector.fromArray(SPECIES, intercepts, i);
      DoubleVector height = atNear.sub(slope.mul(near)).max(t.sub(slope.mul(z)).add(excess));
      DoubleVector terms =
          near.abs().add(z.abs()).mul(slope).add(atNear.abs()).add(t.abs()).add(excess);
      slope.mul(gain * gain).intoArray(slopes, i);
      terms
          .mul(VALUE_ERROR)
          .add(floor)
          .add(height)
          .mul(side * gain)
          .add(offset)
          .intoArray(intercepts, i);

      DoubleVector atFar = DoubleVector.fromArray(SPECIES, atFars, i).mul(side);
      DoubleVector extreme = atFar.abs().mul(VALUE_ERROR).add(floor).add(atFar).min(one);
      extreme.mul(side * gain).add(offset).intoArray(extremes, i);
    }
  }

  @Override
  public void slopes(TanhSamples first, TanhSamples second, Slopes slopes, int length) {
    sample(first, second, slopes, length);
    widen(first, second, slopes, length);
  }

  /** Leaves the slopes of tanh and their chord, with where that starts and ends, unwidened. */
  private static void sample(TanhSamples first, TanhSamples second, Slopes slopes, int length) {
    double[] lxs = first.lower();
    double[] uxs = first.upper();
    double[] lys = second.lower();
    double[] uys = second.upper();
    double[] atLx = first.atLower();
    double[] atUx = first.atUpper();
    double[] atLy = second.atLower();
    double[] atUy = second.atUpper();
    double[] leasts = slopes.least();
    double[] mosts = slopes.most();
    double[] trends = slopes.trend();
    double[] belows = slopes.below();
    double[] aboves = slopes.above();
    DoubleVector zero = DoubleVector.broadcast(SPECIES, 0.0);
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector lx = DoubleVector.fromArray(SPECIES, lxs, i);
      DoubleVector ux = DoubleVector.fromArray(SPECIES, uxs, i);
      DoubleVector ly = DoubleVector.fromArray(SPECIES, lys, i);
      DoubleVector uy = DoubleVector.fromArray(SPECIES, uys, i);
      VectorMask<Double> firstStarts = lx.compare(LT, ly);
      VectorMask<Double> firstEnds = ux.compare(GT, uy);
      DoubleVector lower = ly.blend(lx, firstStarts);
      DoubleVector upper = uy.blend(ux, firstEnds);
      DoubleVector atLower =
          DoubleVector.fromArray(SPECIES, atLy, i)
              .blend(DoubleVector.fromArray(SPECIES, atLx, i), firstStarts);
      DoubleVector atUpper =
          DoubleVector.fromArray(SPECIES, atUy, i)
              .blend(DoubleVector.fromArray(SPECIES, atUx, i), firstEnds);
      atLower = one.sub(atLower.mul(atLower));
      atUpper = one.sub(atUpper.mul(atUpper));
      VectorMask<Double> crosses = lower.compare(LT, zero).and(upper.compare(GT, zero));
      DoubleVector least = atLower.min(atUpper).sub(SLOPE_ERROR);
      DoubleVector most = atLower.max(atUpper).blend(one, crosses).add(SLOPE_ERROR);
      DoubleVector chord = atUpper.sub(atLower).div(upper.sub(lower));
      DoubleVector trend = zero.blend(chord, chord.abs().compare(LT, STEEPEST_TREND));
      least.intoArray(leasts, i);
      most.intoArray(mosts, i);
      trend.intoArray(trends, i);
      atLower.sub(trend.mul(lower)).intoArray(belows, i);
      atUpper.sub(trend.mul(upper)).intoArray(aboves, i);
    }
  }

  private static void widen(TanhSamples first, TanhSamples second, Slopes slopes, int length) {
    double gain = first.gain();
    double scale = gain * gain;
    double[] leasts = slopes.least();
    double[] mosts = slopes.most();
    double[] trends = slopes.trend();
    double[] belows = slopes.below();
    double[] aboves = slopes.above();
    DoubleVector zero = DoubleVector.broadcast(SPECIES, 0.0);
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector lx = DoubleVector.fromArray(SPECIES, first.lower(), i);
      DoubleVector ux = DoubleVector.fromArray(SPECIES, first.upper(), i);
      DoubleVector ly = DoubleVector.fromArray(SPECIES, second.lower(), i);
      DoubleVector uy = DoubleVector.fromArray(SPECIES, second.upper(), i);
      DoubleVector least = DoubleVector.fromArray(SPECIES, leasts, i);
      DoubleVector most = DoubleVector.fromArray(SPECIES, mosts, i);
      DoubleVector trend = DoubleVector.fromArray(SPECIES, trends, i);
      DoubleVector start = DoubleVector.fromArray(SPECIES, belows, i);
      DoubleVector end = DoubleVector.fromArray(SPECIES, aboves, i);
      DoubleVector lower = ly.blend(lx, lx.compare(LT, ly));
      DoubleVector upper = uy.blend(ux, ux.compare(GT, uy));
      least.add(least.abs()).mul(0.5 * scale).intoArray(leasts, i);
      most.mul(scale).intoArray(mosts, i);

      DoubleVector width = upper.sub(lower);
      DoubleVector bow = width.mul(width).mul(0.125);
      DoubleVector mostConvex = most.min(1.0 / 3).max(least);
      DoubleVector sag =
          mostConvex.mul(-6.0).add(4.0).mul(mostConvex).max(zero).add(SLOPE_ERROR).mul(bow);
      DoubleVector bulge = most.mul(6.0).sub(4.0).mul(most).max(zero).add(SLOPE_ERROR).mul(bow);
      DoubleVector square = trend.mul(trend);
      DoubleVector peak = square.mul(PEAK).add(1.0 / 24).mul(square).add(0.25).mul(square).add(one);
      DoubleVector higher = start.max(end);
      DoubleVector error = lower.abs().add(upper.abs()).mul(trend.abs()).add(one).mul(SLOPE_ERROR);
      trend.mul(scale * gain).intoArray(trends, i);
      start.min(end).sub(sag).sub(error).mul(scale).intoArray(belows, i);
      higher.add(bulge).min(higher.max(peak)).add(error).mul(scale).intoArray(aboves, i);
    }
  }
}
