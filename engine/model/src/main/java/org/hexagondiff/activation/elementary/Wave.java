package org.hexagondiff.activation.elementary;

import org.hexagondiff.activation.curve.Curve;

/** The sine or the cosine. Piece 0 is the concave one that starts at or just before zero. */
public final class Wave extends Curve {
  /** Up to here a computed bend is within 1e-9, where the slope is within 1e-18 of its peak. */
  private static final double REACH = 1e6;

  /** A range of two periods has a crest and a trough on each side of its centre. */
  private static final double WIDEST = 4 * Math.PI;

  private final boolean cosine;

  private Wave(String name, boolean cosine) {
    super(name, false, new double[0]);
    this.cosine = cosine;
  }

  public static Wave sine() {
    return new Wave("Sin", false);
  }

  public static Wave cosine() {
    return new Wave("Cos", true);
  }

  @Override
  public double value(double x) {
    return cosine ? Math.cos(x) : Math.sin(x);
  }

  @Override
  public double derivative(double x) {
    return cosine ? -Math.sin(x) : Math.cos(x);
  }

  @Override
  public double valueError(double x) {
    return 2 * Math.ulp(value(x));
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return 1;
  }

  @Override
  public double amplitude(double lower, double upper) {
    return upper - lower < WIDEST && within(REACH, lower, upper) ? Double.NaN : 1;
  }

  @Override
  public int pieces() {
    return 6;
  }

  @Override
  public int pieceAt(double x) {
    int piece = (int) Math.floor(x / Math.PI) - 1;
    while (end(piece) <= x) {
      piece++;
    }
    return piece;
  }

  @Override
  public double start(int piece) {
    return (cosine ? piece - 0.5 : piece) * Math.PI;
  }

  @Override
  public double end(int piece) {
    return start(piece + 1);
  }

  @Override
  public double greatestSlope(double lower, double upper, double side) {
    if (!Double.isNaN(amplitude(lower, upper))) {
      return 1;
    }
    for (int piece = pieceAt(lower); end(piece) <= upper; piece++) {
      if (!isConcave(piece, side)) {
        return 1;
      }
    }
    return Math.max(side * derivative(lower), side * derivative(upper)) + ROUNDING;
  }

  /** Reducing the argument to one period loses its last digits. */
  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME * (1 + Math.max(-lower, upper));
  }
}
