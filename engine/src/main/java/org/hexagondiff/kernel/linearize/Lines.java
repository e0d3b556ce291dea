package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Width;

/**
 * For each slot, a line below and a line above {@code f} over its range, and the least and most
 * that {@code f} is there. All hold in exact arithmetic. Arrays are padded to whole vectors.
 */
public final class Lines {
  public final double[] lowerSlope;
  public final double[] lowerIntercept;
  public final double[] upperSlope;
  public final double[] upperIntercept;
  public final double[] least;
  public final double[] most;

  public Lines(int slots) {
    int length = Width.padded(slots);
    lowerSlope = new double[length];
    lowerIntercept = new double[length];
    upperSlope = new double[length];
    upperIntercept = new double[length];
    least = new double[length];
    most = new double[length];
  }
}
