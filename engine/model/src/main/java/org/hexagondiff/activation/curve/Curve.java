package org.hexagondiff.activation.curve;

import java.util.Arrays;
import org.hexagondiff.graph.Activation;

/**
 * An activation that its bends cut into a few pieces, convex and concave in turn. Its lines, planes
 * and slope ranges all follow from what a subclass states here. Error bounds count in u = 2^-53.
 */
public abstract class Curve implements Activation {
  /** 64 u: above the rounding error of any short formula in this package, relative to its terms. */
  protected static final double ROUNDING = 0x1p-47;

  /** 32 float32 roundings: what a runtime's approximation may lose, relative to its terms. */
  protected static final double RUNTIME = 0x1p-19;

  /**
   * The allowance of {@code x} times a gate, whether it is one operator or up to 12 nodes. In
   * float32 roundings of {@code x}, the gate's operators lose at most 64 and each node at most 4
   * more.
   */
  static double gatedError(double lower, double upper) {
    return 4 * RUNTIME * (1 + Math.max(-lower, upper));
  }

  private final String name;
  private final boolean startsConvex;
  private final double[] bends;
  private final double[] constants;

  /**
   * Describes a curve.
   *
   * @param bends where the curvature changes, ascending. A kink is exact. An inflection may be off
   *     by 1e-12, which changes slopes by far less than {@link #derivativeError}.
   * @param constants what tells this function from others of its name
   */
  protected Curve(String name, boolean startsConvex, double[] bends, double... constants) {
    this.name = name;
    this.startsConvex = startsConvex;
    this.bends = bends;
    this.constants = constants;
  }

  /** Whether a range is within {@code reach} of zero. */
  protected static boolean within(double reach, double lower, double upper) {
    return lower >= -reach && upper <= reach;
  }

  /** The larger size of the values at a range's ends. */
  protected final double sizeAtEnds(double lower, double upper) {
    return Math.max(Math.abs(value(lower)), Math.abs(value(upper)));
  }

  /** The derivative as seen from within a piece, which matters at a kink. */
  public double derivativeWithin(int piece, double x) {
    return derivative(x);
  }

  /** A limit on how far a computed derivative at {@code x} is from the real one. */
  public double derivativeError(double x) {
    return ROUNDING;
  }

  /** A limit on the size of the third derivative over a range; infinite if none is known. */
  public double thirdDerivativeLimit(double lower, double upper) {
    return Double.POSITIVE_INFINITY;
  }

  /** Whether the function never falls, so that its least and most are at a range's ends. */
  public boolean rises() {
    return false;
  }

  /** For a wave over a range whose bends are too many or too far out to follow; otherwise NaN. */
  public double amplitude(double lower, double upper) {
    return Double.NaN;
  }

  /** The piece that goes on to the right from {@code x}. */
  public int pieceAt(double x) {
    int piece = 0;
    while (piece < bends.length && bends[piece] <= x) {
      piece++;
    }
    return piece;
  }

  /** The most pieces that a range can have. */
  public int pieces() {
    return bends.length + 1;
  }

  public double start(int piece) {
    return piece == 0 ? Double.NEGATIVE_INFINITY : bends[piece - 1];
  }

  public double end(int piece) {
    return piece == bends.length ? Double.POSITIVE_INFINITY : bends[piece];
  }

  /** Whether {@code side * f} is concave on a piece, for a side of 1 or -1. */
  public final boolean isConcave(int piece, double side) {
    boolean convex = startsConvex == (piece % 2 == 0);
    return convex == (side < 0);
  }

  /** An upper limit on {@code side * f'} over a range. The derivative is monotone on each piece. */
  public double greatestSlope(double lower, double upper, double side) {
    double greatest = Double.NEGATIVE_INFINITY;
    for (int piece = 0; piece < pieces(); piece++) {
      double from = Math.max(lower, start(piece));
      double to = Math.min(upper, end(piece));
      if (from <= to) {
        double x = isConcave(piece, side) ? from : to;
        greatest = Math.max(greatest, side * derivativeWithin(piece, x) + derivativeError(x));
      }
    }
    return greatest;
  }

  @Override
  public final double steepest(double lower, double upper) {
    if (!admits(lower, upper)) {
      return Double.POSITIVE_INFINITY;
    }
    return Math.max(greatestSlope(lower, upper, 1), greatestSlope(lower, upper, -1));
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof Curve curve
        && name.equals(curve.name)
        && Arrays.equals(constants, curve.constants);
  }

  @Override
  public final int hashCode() {
    return 31 * name.hashCode() + Arrays.hashCode(constants);
  }

  @Override
  public final String toString() {
    return constants.length == 0 ? name : name + Arrays.toString(constants);
  }
}
