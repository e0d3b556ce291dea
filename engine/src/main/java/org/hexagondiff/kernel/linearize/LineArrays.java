package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Width;

/** Two lines and a range of values per slot, padded to whole vectors. */
public abstract class LineArrays {
  public final double[] lowerSlope;
  public final double[] lowerIntercept;
  public final double[] upperSlope;
  public final double[] upperIntercept;
  public final double[] least;
  public final double[] most;

  protected LineArrays(int slots) {
    int length = Width.padded(slots);
    lowerSlope = new double[length];
    lowerIntercept = new double[length];
    upperSlope = new double[length];
    upperIntercept = new double[length];
    least = new double[length];
    most = new double[length];
  }
}
