package org.hexagondiff.relax;

import org.hexagondiff.kernel.Width;

/**
 * For each slot, a plane {@code onX * x + onY * y + intercept} on one side of {@code f(y) - alpha *
 * f(x)} over its hexagon, in exact arithmetic. Alpha is the slot's beta.
 */
public final class Plane {
  public final double[] onX;
  public final double[] onY;
  public final double[] intercept;

  /** 1 where the plane is tighter at the hexagon's centre than the separate lines are, else 0. */
  public final double[] weight;

  public Plane(int slots) {
    int length = Width.padded(slots);
    onX = new double[length];
    onY = new double[length];
    intercept = new double[length];
    weight = new double[length];
  }
}
