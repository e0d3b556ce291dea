package org.hexagondiff.kernel.product;

/** Intervals by centre and radius, each with the sum of the sizes of the terms that made it. */
public final class Intervals {
  public final double[] centre;
  public final double[] radius;
  public final double[] magnitude;

  public Intervals(int length) {
    centre = new double[length];
    radius = new double[length];
    magnitude = new double[length];
  }
}
