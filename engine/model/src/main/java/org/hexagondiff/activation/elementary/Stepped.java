package org.hexagondiff.activation.elementary;

import java.util.Arrays;
import org.hexagondiff.graph.Activation;

/**
 * A function of straight parts that may jump between them. The open stretches are the even parts,
 * and each break between two is an odd part of its own, which settles the tie.
 */
public final class Stepped implements Activation {
  private final String name;
  private final double[] breaks;

  /** Each 0 or 1, so that only adding the offset rounds. */
  private final double[] slopes;

  private final double[] offsets;

  private Stepped(String name, double[] breaks, double[] slopes, double... offsets) {
    this.name = name;
    this.breaks = breaks;
    this.slopes = slopes;
    this.offsets = offsets;
  }

  /** Three constants: below zero, at it, and above it. */
  public static Stepped step(String name, double below, double at, double above) {
    return new Stepped(name, new double[] {0}, new double[3], below, at, above);
  }

  public static Stepped thresholdedRelu(double alpha) {
    return new Stepped("ThresholdedRelu", new double[] {alpha}, new double[] {0, 0, 1}, 0, 0, 0);
  }

  /** {@code x + 1} up to a point, and {@code x} above it. */
  public static Stepped carry(String name, double point) {
    return new Stepped(name, new double[] {point}, new double[] {1, 1, 1}, 1, 1, 0);
  }

  public static Stepped shrink(double lambda, double bias) {
    if (lambda > 0) {
      double[] slopes = {1, 0, 0, 0, 1};
      return new Stepped("Shrink", new double[] {-lambda, lambda}, slopes, bias, 0, 0, 0, -bias);
    }
    double tie = lambda < 0 ? 1 : 0;
    double[] slopes = {1, tie, 1};
    return new Stepped("Shrink", new double[] {-lambda}, slopes, bias, -tie * bias, -bias);
  }

  public int parts() {
    return slopes.length;
  }

  public int partAt(double x) {
    int part = 0;
    for (double point : breaks) {
      part += x > point ? 2 : x == point ? 1 : 0;
    }
    return part;
  }

  public double start(int part) {
    return part == 0 ? Double.NEGATIVE_INFINITY : breaks[(part - 1) / 2];
  }

  public double end(int part) {
    return part == parts() - 1 ? Double.POSITIVE_INFINITY : breaks[part / 2];
  }

  public double slope(int part) {
    return slopes[part];
  }

  public double offset(int part) {
    return offsets[part];
  }

  /** The value of a part's line, which at the part's end is the limit from within. */
  public double valueWithin(int part, double x) {
    return slopes[part] == 0 ? offsets[part] : x + offsets[part];
  }

  /** Twice what the sum can lose, so that adding this to it rounds to the safe side too. */
  public double errorWithin(int part, double x) {
    return slopes[part] == 0 || offsets[part] == 0 ? 0 : Math.ulp(x + offsets[part]);
  }

  /** How far the next part starts above this one's end, rounded once. */
  public double jumpAfter(int part) {
    return (slopes[part + 1] - slopes[part]) * end(part) + (offsets[part + 1] - offsets[part]);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public double value(double x) {
    return Double.isNaN(x) ? x : valueWithin(partAt(x), x);
  }

  @Override
  public double derivative(double x) {
    return slopes[partAt(x)];
  }

  @Override
  public double valueError(double x) {
    return errorWithin(partAt(x), x);
  }

  /** Only adding an offset to the input rounds. */
  @Override
  public double runtimeError(double lower, double upper) {
    double error = 0;
    for (int part = 0; part < parts(); part++) {
      if (slopes[part] != 0 && offsets[part] != 0) {
        double size = Math.max(-lower, upper) + Math.abs(offsets[part]);
        error = Math.max(error, 0x1p-23 * size + Float.MIN_NORMAL);
      }
    }
    return error;
  }

  @Override
  public double jumpWithin(double lower, double upper) {
    for (int part = partAt(lower); part < partAt(upper); part++) {
      if (jumpAfter(part) != 0) {
        return end(part);
      }
    }
    return Double.NaN;
  }

  @Override
  public double steepest(double lower, double upper) {
    return Double.isNaN(jumpWithin(lower, upper))
        ? steepestPart(lower, upper)
        : Double.POSITIVE_INFINITY;
  }

  private double steepestPart(double lower, double upper) {
    double steepest = 0;
    for (int part = partAt(lower); part <= partAt(upper); part++) {
      steepest = Math.max(steepest, slopes[part]);
    }
    return steepest;
  }

  @Override
  public double spread(double lower, double upper) {
    double spread = steepestPart(lower, upper) == 0 ? 0 : upper - lower;
    for (int part = partAt(lower); part < partAt(upper); part++) {
      spread += Math.abs(jumpAfter(part));
    }
    return spread * (1 + 0x1p-48);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Stepped stepped
        && Arrays.equals(breaks, stepped.breaks)
        && Arrays.equals(slopes, stepped.slopes)
        && Arrays.equals(offsets, stepped.offsets);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(breaks) + Arrays.hashCode(offsets);
  }

  @Override
  public String toString() {
    return name + Arrays.toString(breaks) + Arrays.toString(offsets);
  }
}
