package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Width;

/** A plane per slot, padded to whole vectors. */
public abstract class PlaneArrays {
  public final double[] onX;
  public final double[] onY;
  public final double[] intercept;

  /**
   * 1 where the plane is tighter at the hexagon's centre than the separate lines are, else 0. For a
   * rectifier that takes two unstable neurons.
   */
  public final double[] weight;

  protected PlaneArrays(int slots) {
    int length = Width.padded(slots);
    onX = new double[length];
    onY = new double[length];
    intercept = new double[length];
    weight = new double[length];
  }
}
