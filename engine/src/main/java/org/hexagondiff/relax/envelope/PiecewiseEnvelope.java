package org.hexagondiff.relax.envelope;

import org.hexagondiff.activation.curve.Curve;
import org.hexagondiff.kernel.simd.Slack;

/**
 * The envelope of any curve. Slopes come from iteration, but each intercept is then proved for its
 * slope, so stopping early only loosens it.
 */
final class PiecewiseEnvelope extends Envelope {
  private static final int ROUNDS = 12;
  private static final int STEPS = 60;

  /** Iteration stops when about this share of a line's distance from the curve is left to gain. */
  private static final double ENOUGH = 1e-4;

  private final Curve curve;

  /** The range's ends with the bends between them, and the function there. */
  private final double[] knots;

  private final double[] values;
  private final double[] errors;
  private final double[] startSlopes;
  private final double[] endSlopes;
  private int firstPiece;
  private int pieces;

  /** What the error of computed derivatives can amount to over the whole range. */
  private double drift;

  /** Where the last {@link #support} was reached, and {@code side * f} there. */
  private double touch;

  private double touchValue;
  private double highest;

  PiecewiseEnvelope(Curve curve) {
    super(curve);
    this.curve = curve;
    knots = new double[curve.pieces() + 1];
    values = new double[curve.pieces() + 1];
    errors = new double[curve.pieces() + 1];
    startSlopes = new double[curve.pieces()];
    endSlopes = new double[curve.pieces()];
  }

  @Override
  double level(double lower, double upper) {
    return curve.amplitude(lower, upper);
  }

  @Override
  void trace(double lower, double upper) {
    firstPiece = curve.pieceAt(lower);
    pieces = 0;
    setKnot(0, lower);
    do {
      int piece = firstPiece + pieces;
      setKnot(pieces + 1, Math.min(upper, curve.end(piece)));
      startSlopes[pieces] = curve.derivativeWithin(piece, knots[pieces]);
      endSlopes[pieces] = curve.derivativeWithin(piece, knots[pieces + 1]);
      pieces++;
    } while (knots[pieces] < upper);
    double steepest = Math.max(Math.abs(startSlopes[0]), Math.abs(endSlopes[pieces - 1]));
    double slopeError = Math.max(curve.derivativeError(lower), curve.derivativeError(upper));
    drift = (2 * slopeError + Slack.SHORT * steepest) * (upper - lower) + Slack.UNDERFLOW;
  }

  private void setKnot(int knot, double x) {
    knots[knot] = x;
    values[knot] = curve.value(x);
    errors[knot] = curve.valueError(x);
  }

  @Override
  double peak(double side) {
    if (!curve.rises()) {
      return support(side, 0, Double.NaN);
    }
    int knot = side > 0 ? pieces : 0;
    return side * values[knot] + errors[knot] + Slack.SHORT * Math.abs(values[knot]);
  }

  @Override
  void touchAt(double side, double point) {
    left = knots[0];
    right = knots[pieces];
    int piece = 0;
    while (piece < pieces - 1 && knots[piece + 1] < point) {
      piece++;
    }
    if (left == right || curve.isConcave(firstPiece + piece, side)) {
      slope = side * curve.derivativeWithin(firstPiece + piece, point);
      intercept = support(side, slope, point);
      if (pieces == 1 || touch == point) {
        left = point;
        right = point;
        return;
      }
    }
    bridge(side, point);
  }

  /** Starts from the chord, and moves an end to wherever the curve stands highest above it. */
  private void bridge(double side, double point) {
    double leftValue = side * values[0];
    double rightValue = side * values[pieces];
    double firstExcess = 0;
    for (int round = 0; round < ROUNDS; round++) {
      slope = (rightValue - leftValue) / (right - left);
      if (!(Math.abs(slope) < Double.POSITIVE_INFINITY)) {
        slope = side * startSlopes[0];
      }
      intercept = support(side, slope, Double.NaN);
      double excess = touchValue - leftValue - slope * (touch - left);
      firstExcess = Math.max(firstExcess, excess);
      if (touch == left || touch == right || excess <= ENOUGH * firstExcess + drift) {
        return;
      }
      if (touch < point) {
        left = touch;
        leftValue = touchValue;
      } else {
        right = touch;
        rightValue = touchValue;
      }
    }
  }

  /** An upper limit on {@code side * f(x) - slope * x}, given a guess at where it peaks or NaN. */
  private double support(double side, double slope, double guess) {
    highest = Double.NEGATIVE_INFINITY;
    for (int knot = 0; knot <= pieces; knot++) {
      consider(knots[knot], side * values[knot], slope, errors[knot]);
    }
    for (int piece = 0; piece < pieces; piece++) {
      if (curve.isConcave(firstPiece + piece, side)
          && side * startSlopes[piece] > slope
          && side * endSlopes[piece] < slope) {
        climb(piece, side, slope, guess);
      }
    }
    return highest + drift;
  }

  /** Brackets the peak inside a concave piece by the Illinois method. A tangent bounds the rest. */
  private void climb(int piece, double side, double slope, double guess) {
    double from = knots[piece];
    double to = knots[piece + 1];
    double rising = side * startSlopes[piece] - slope;
    double falling = side * endSlopes[piece] - slope;
    double enough = ENOUGH / 8 * (rising - falling) * Math.min(to - from, 1);
    double x = guess;
    double tilt = 0;
    for (int step = 0; step < STEPS; step++) {
      if (!(x >= from && x <= to)) {
        x = Math.min(to, from + (to - from) * (rising / (rising - falling)));
      }
      double before = tilt;
      tilt = side * curve.derivativeWithin(firstPiece + piece, x) - slope;
      if (tilt > 0) {
        from = x;
        rising = tilt;
        falling *= before > 0 ? 0.5 : 1;
      } else {
        to = x;
        falling = tilt;
        rising *= before < 0 ? 0.5 : 1;
      }
      if (Math.abs(tilt) * (to - from) <= enough) {
        break;
      }
      x = Double.NaN;
    }
    x = tilt > 0 ? from : to;
    consider(x, side * curve.value(x), slope, curve.valueError(x) + Math.abs(tilt) * (to - from));
  }

  private void consider(double x, double value, double slope, double error) {
    double height = interceptThrough(x, value, slope, error);
    if (!(height <= highest)) {
      highest = Math.max(highest, height);
      touch = x;
      touchValue = value;
    }
  }
}
