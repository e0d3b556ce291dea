package org.hexagondiff.relax.envelope;

import org.hexagondiff.activation.curve.Curve;
import org.hexagondiff.activation.elementary.Arc;
import org.hexagondiff.activation.elementary.Stepped;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.kernel.simd.Slack;

/** Finds lines above {@code side * f} over one range, for a side of 1 or -1. */
public abstract class Envelope {
  /** No line is steeper, so that its product with any value is finite. */
  static final double STEEPEST = 1e150;

  /** The line last found, and where it touches the curve on each side of the point asked for. */
  public double slope;

  public double intercept;
  public double left;
  public double right;

  double lower;
  double upper;

  private final Activation function;

  /** The height of the horizontal line that serves both sides, or NaN if the range is traced. */
  private double level;

  Envelope(Activation function) {
    this.function = function;
  }

  public static Envelope of(Curve curve) {
    return curve instanceof Arc arc ? new ArcEnvelope(arc) : new PiecewiseEnvelope(curve);
  }

  public static Envelope of(Stepped function) {
    return new SteppedEnvelope(function);
  }

  /** Moves to another range. */
  public final void cover(double lower, double upper) {
    this.lower = lower;
    this.upper = upper;
    if (function.admits(lower, upper)) {
      level = level(lower, upper);
    } else {
      level = lower == 0 && upper == 0 ? 0 : Double.POSITIVE_INFINITY;
    }
    if (Double.isNaN(level)) {
      trace(lower, upper);
    }
  }

  /** An upper limit on {@code side * f}. */
  public final double most(double side) {
    return Double.isNaN(level) ? peak(side) : level;
  }

  /** Finds the line that is lowest at a point of the range. */
  public final void lowestAt(double side, double point) {
    if (Double.isNaN(level)) {
      touchAt(side, point);
    } else {
      flatten(side);
    }
  }

  /** A limit on the size of the function, if no line does better on this range; otherwise NaN. */
  double level(double lower, double upper) {
    return Double.NaN;
  }

  /** Prepares for {@link #peak} and {@link #touchAt} on a range that is admitted. */
  abstract void trace(double lower, double upper);

  abstract double peak(double side);

  abstract void touchAt(double side, double point);

  /** Settles for the horizontal line. */
  final void flatten(double side) {
    slope = 0;
    intercept = most(side);
    left = lower;
    right = upper;
  }

  /** The least intercept that surely keeps a line above a value with some error. */
  static double interceptThrough(double x, double value, double slope, double error) {
    double line = slope * x;
    return value - line + error + Slack.SHORT * (Math.abs(value) + Math.abs(line) + error);
  }
}
