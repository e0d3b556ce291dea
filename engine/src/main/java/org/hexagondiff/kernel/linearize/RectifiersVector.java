package org.hexagondiff.kernel.linearize;

import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;
import org.hexagondiff.kernel.simd.Slack;

/**
 * {@link RectifiersScalar} for leaks from 0 to 1. The loops call no helper, since a vector that
 * crosses a call that is not inlined is allocated.
 */
public final class RectifiersVector implements Rectifiers {
  @Override
  public void lines(double leak, double[] lower, double[] upper, Lines lines, int length) {
    DoubleVector zero = DoubleVector.broadcast(SPECIES, 0.0);
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    DoubleVector leaks = DoubleVector.broadcast(SPECIES, leak);
    DoubleVector relative = DoubleVector.broadcast(SPECIES, 2 * Slack.SHORT * (1 + leak));
    DoubleVector moreLeak = DoubleVector.broadcast(SPECIES, leak + Slack.SHORT * leak);
    DoubleVector lessLeak = DoubleVector.broadcast(SPECIES, leak - Slack.SHORT * leak);
    DoubleVector above = DoubleVector.broadcast(SPECIES, leak == 0 ? 0 : Slack.UNDERFLOW);
    DoubleVector below = DoubleVector.broadcast(SPECIES, leak == 0 ? 0 : -Slack.UNDERFLOW);
    DoubleVector underflow = DoubleVector.broadcast(SPECIES, Slack.UNDERFLOW);
    DoubleVector kink = DoubleVector.broadcast(SPECIES, 1 - leak);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector l = DoubleVector.fromArray(SPECIES, lower, i);
      DoubleVector u = DoubleVector.fromArray(SPECIES, upper, i);
      VectorMask<Double> negative = l.compare(LT, zero);
      VectorMask<Double> unstable = negative.and(u.compare(GT, zero));
      DoubleVector width = u.sub(l);
      DoubleVector arm = leaks.blend(one, u.add(l).compare(GT, zero));
      DoubleVector chord = u.div(width).mul(kink).add(leaks);
      DoubleVector error = width.mul(relative).add(underflow);
      arm.intoArray(lines.lowerSlope, i);
      zero.intoArray(lines.lowerIntercept, i);
      arm.blend(chord, unstable).intoArray(lines.upperSlope, i);
      zero.blend(leaks.sub(chord).mul(l).add(error), unstable).intoArray(lines.upperIntercept, i);
      l.blend(l.mul(moreLeak).add(below), negative).intoArray(lines.least, i);
      u.blend(u.mul(lessLeak).add(above), u.compare(LT, zero)).intoArray(lines.most, i);
    }
  }

  @Override
  public void planes(double leak, Gbounds sides, Plane lower, Plane upper, int length) {
    // As one loop this is at the limit of what C2 inlines, past which its vectors are allocated.
    fit(leak, sides, lower, upper, length);
    weigh(sides, lower, upper, length);
  }

  /** Leaves the share in the upper plane's weight, and twice the gap in the lower one's. */
  private static void fit(double leak, Gbounds sides, Plane lower, Plane upper, int length) {
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    DoubleVector kink = DoubleVector.broadcast(SPECIES, 1 - leak);
    DoubleVector halfKink = DoubleVector.broadcast(SPECIES, 0.5 * (1 - leak));
    DoubleVector relative = DoubleVector.broadcast(SPECIES, 4 * Slack.SHORT * (1 + leak));
    DoubleVector underflow = DoubleVector.broadcast(SPECIES, 2 * Slack.UNDERFLOW * (1 + leak));
    for (int i = 0; i < length; i += LANES) {
      DoubleVector ld = DoubleVector.fromArray(SPECIES, sides.ld, i);
      DoubleVector ud = DoubleVector.fromArray(SPECIES, sides.ud, i);
      DoubleVector lx = DoubleVector.fromArray(SPECIES, sides.lx, i);
      DoubleVector ux = DoubleVector.fromArray(SPECIES, sides.ux, i);
      DoubleVector beta = DoubleVector.fromArray(SPECIES, sides.beta, i);
      DoubleVector rise = ud.add(ud.abs());
      DoubleVector fall = ld.abs().sub(ld);
      DoubleVector span = rise.add(fall);
      DoubleVector share = rise.div(span.add(Slack.UNDERFLOW));
      DoubleVector doubleGap = share.mul(fall);
      DoubleVector reach = lx.abs().add(ux.abs()).mul(beta).add(span);
      DoubleVector intercept = doubleGap.mul(halfKink).add(reach.mul(relative).add(underflow));
      DoubleVector turn = share.mul(kink);
      DoubleVector upperSlope = turn.add(leak);
      DoubleVector lowerSlope = one.sub(turn);
      DoubleVector minusBeta = beta.neg();
      upperSlope.intoArray(upper.onY, i);
      upperSlope.mul(minusBeta).intoArray(upper.onX, i);
      intercept.intoArray(upper.intercept, i);
      lowerSlope.intoArray(lower.onY, i);
      lowerSlope.mul(minusBeta).intoArray(lower.onX, i);
      intercept.neg().intoArray(lower.intercept, i);
      share.intoArray(upper.weight, i);
      doubleGap.intoArray(lower.weight, i);
    }
  }

  private static void weigh(Gbounds sides, Plane lower, Plane upper, int length) {
    DoubleVector zero = DoubleVector.broadcast(SPECIES, 0.0);
    DoubleVector one = DoubleVector.broadcast(SPECIES, 1.0);
    DoubleVector minusHalf = DoubleVector.broadcast(SPECIES, -0.5);
    for (int i = 0; i < length; i += LANES) {
      DoubleVector lx = DoubleVector.fromArray(SPECIES, sides.lx, i);
      DoubleVector ux = DoubleVector.fromArray(SPECIES, sides.ux, i);
      DoubleVector ly = DoubleVector.fromArray(SPECIES, sides.ly, i);
      DoubleVector uy = DoubleVector.fromArray(SPECIES, sides.uy, i);
      DoubleVector beta = DoubleVector.fromArray(SPECIES, sides.beta, i);
      DoubleVector share = DoubleVector.fromArray(SPECIES, upper.weight, i);
      DoubleVector doubleGap = DoubleVector.fromArray(SPECIES, lower.weight, i);
      VectorMask<Double> unstable =
          lx.compare(LT, zero)
              .and(ux.compare(GT, zero))
              .and(ly.compare(LT, zero))
              .and(uy.compare(GT, zero));
      DoubleVector weight = zero.blend(one, unstable);
      DoubleVector z = lx.add(ux).mul(beta);
      DoubleVector y = ly.add(uy);
      DoubleVector plane = y.sub(z).mul(share).add(doubleGap);
      DoubleVector above = z.add(z.abs()).mul(minusHalf).add(uy);
      DoubleVector below = y.abs().sub(y).mul(minusHalf).sub(beta.mul(lx));
      zero.blend(weight, plane.compare(LT, above)).intoArray(upper.weight, i);
      zero.blend(weight, plane.compare(LT, below)).intoArray(lower.weight, i);
    }
  }
}
