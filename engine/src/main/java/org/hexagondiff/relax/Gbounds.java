package org.hexagondiff.relax;

import java.util.Arrays;
import org.hexagondiff.kernel.Width;

/**
 * The hexagons of one layer, a slot per pair of neurons: {@code lx <= x <= ux}, {@code ly <= y <=
 * uy} and {@code ld <= y - beta * x <= ud}. Arrays are padded to whole vectors.
 */
public final class Gbounds {
  public final int slots;
  public final double[] lx;
  public final double[] ux;
  public final double[] ly;
  public final double[] uy;
  public final double[] ld;
  public final double[] ud;

  /** Positive, and 1 unless the activation is a rectifier. */
  public final double[] beta;

  public Gbounds(int slots) {
    this.slots = slots;
    int length = Width.padded(slots);
    lx = new double[length];
    ux = new double[length];
    ly = new double[length];
    uy = new double[length];
    ld = new double[length];
    ud = new double[length];
    beta = new double[length];
    Arrays.fill(beta, 1);
  }
}
