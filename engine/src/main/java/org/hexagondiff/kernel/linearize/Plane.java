package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Width;

/**
 * For each slot, a plane {@code onX * x + onY * y + intercept} on one side of {@code f(y) - beta *
 * f(x)} over its hexagon, in exact arithmetic. Arrays are padded to whole vectors.
 */
public final class Plane {
  public final double[] onX;
  public final double[] onY;
  public final double[] intercept;

  /**
   * 1 where the plane is tighter at the hexagon's centre than the separate lines are, else 0. For a
   * rectifier that takes two unstable neurons.
   */
  public final double[] weight;

  public Plane(int slots) {
    int length = Width.padded(slots);
    onX = new double[length];
    onY = new double[length];
    intercept = new double[length];
    weight = new double[length];
  }

  public void setConstant(int slot, double value) {
    onX[slot] = 0;
    onY[slot] = 0;
    intercept[slot] = value;
  }
}
