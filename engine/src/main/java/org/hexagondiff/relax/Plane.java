package org.hexagondiff.relax;

import org.hexagondiff.kernel.linearize.PlaneArrays;

/**
 * For each slot, a plane {@code onX * x + onY * y + intercept} on one side of {@code f(y) - alpha *
 * f(x)} over its hexagon, in exact arithmetic. Alpha is the slot's beta.
 */
public final class Plane extends PlaneArrays {
  public Plane(int slots) {
    super(slots);
  }

  void setConstant(int slot, double value) {
    onX[slot] = 0;
    onY[slot] = 0;
    intercept[slot] = value;
  }
}
