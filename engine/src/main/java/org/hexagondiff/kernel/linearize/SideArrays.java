package org.hexagondiff.kernel.linearize;

import java.util.Arrays;
import org.hexagondiff.kernel.simd.Width;

/** The sides of a hexagon per slot, padded to whole vectors. */
public abstract class SideArrays {
  public final double[] lx;
  public final double[] ux;
  public final double[] ly;
  public final double[] uy;
  public final double[] ld;
  public final double[] ud;

  /** Positive, and 1 unless the activation is a rectifier. */
  public final double[] beta;

  protected SideArrays(int slots) {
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
