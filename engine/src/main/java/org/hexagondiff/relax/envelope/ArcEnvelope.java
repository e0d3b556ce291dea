package org.hexagondiff.relax.envelope;

import org.hexagondiff.activation.elementary.Arc;
import org.hexagondiff.kernel.simd.Slack;

/**
 * The envelope of an arc: tangents on one side and the chord on the other. A line pays only for the
 * errors where it touches, since an arc's slopes may span many orders of magnitude.
 */
final class ArcEnvelope extends Envelope {
  private final Arc arc;

  /** The part of the range on which the arc is not cut, and the function at its ends. */
  private double from;

  private double to;
  private double fromValue;
  private double toValue;
  private double fromError;
  private double toError;
  private int piece;

  ArcEnvelope(Arc arc) {
    super(arc);
    this.arc = arc;
  }

  @Override
  void trace(double lower, double upper) {
    from = Math.max(lower, arc.cut());
    to = Math.max(upper, arc.cut());
    piece = arc.pieceAt(from);
    fromValue = arc.value(from);
    toValue = arc.value(to);
    fromError = arc.valueError(from);
    toError = arc.valueError(to);
  }

  @Override
  double peak(double side) {
    return aboveEnds(side, 0);
  }

  @Override
  void touchAt(double side, double point) {
    boolean tangent = from == to || arc.isConcave(piece, side);
    double x = Math.max(point, from);
    slope = side * (tangent ? arc.derivativeWithin(piece, x) : (toValue - fromValue) / (to - from));
    if (upper <= arc.cut() || !(Math.abs(slope) < STEEPEST)) {
      flatten(side);
      return;
    }
    if (tangent) {
      double drift = arc.derivativeError(x) * Math.max(x - from, to - x);
      intercept = interceptThrough(x, side * arc.value(x), slope, arc.valueError(x) + drift);
    } else {
      intercept = aboveEnds(side, slope);
    }
    if (lower < from) {
      intercept = Math.max(intercept, interceptThrough(lower, side * fromValue, slope, fromError));
    }
    intercept += Slack.UNDERFLOW;
    left = tangent ? point : lower;
    right = tangent ? point : upper;
    if (lower < from && slope * point + intercept > peak(side)) {
      flatten(side);
    }
  }

  private double aboveEnds(double side, double slope) {
    return Math.max(
        interceptThrough(from, side * fromValue, slope, fromError),
        interceptThrough(to, side * toValue, slope, toError));
  }
}
