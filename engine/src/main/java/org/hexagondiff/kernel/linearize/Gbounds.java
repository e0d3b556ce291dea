package org.hexagondiff.kernel.linearize;

import java.util.Arrays;
import org.hexagondiff.kernel.simd.Slack;
import org.hexagondiff.kernel.simd.Width;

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
    int length = Width.padded(slots);
    lx = new double[length];
    ux = new double[length];
    ly = new double[length];
    uy = new double[length];
    ld = new double[length];
    ud = new double[length];
    beta = new double[length];
    Arrays.fill(beta, 1);
    this.slots = slots;
  }

  /**
   * Tightens each side of a slot's hexagon by the other two, rounding outward. No side moves out.
   * The difference may be unbounded on entry, and is finite afterwards.
   *
   * @return false if the hexagon is surely empty, in which case the slot is left as it was
   */
  public boolean tighten(int slot) {
    double scale = beta[slot];
    double lowX = lx[slot];
    double highX = ux[slot];
    double lowY = ly[slot];
    double highY = uy[slot];
    double lowD = ld[slot];
    double highD = ud[slot];
    double lowZ = scale * lowX;
    double highZ = scale * highX;
    // Each new side is a sum of two terms, each of which is moved outward by 8 u.
    double belowZ = down(lowZ) - Slack.UNDERFLOW;
    double aboveZ = up(highZ) + Slack.UNDERFLOW;
    double belowY = down(lowY);
    double aboveY = up(highY);
    double belowD = down(lowD);
    double aboveD = up(highD);

    double side = belowY - aboveD;
    if (side > lowZ) {
      lowX = Math.max(lowX, side / scale - Slack.UNDERFLOW);
    }
    side = aboveY - belowD;
    if (side < highZ) {
      highX = Math.min(highX, side / scale + Slack.UNDERFLOW);
    }
    lowY = raised(lowY, belowZ + belowD);
    highY = lowered(highY, aboveZ + aboveD);
    lowD = raised(lowD, belowY - aboveZ);
    highD = lowered(highD, aboveY - belowZ);
    if (lowX > highX || lowY > highY || lowD > highD) {
      return false;
    }
    lx[slot] = lowX;
    ux[slot] = highX;
    ly[slot] = lowY;
    uy[slot] = highY;
    ld[slot] = lowD;
    ud[slot] = highD;
    return true;
  }

  private static double down(double term) {
    return term - Slack.SHORT * Math.abs(term);
  }

  private static double up(double term) {
    return term + Slack.SHORT * Math.abs(term);
  }

  /** Unlike {@link Math#max}, this ignores a candidate that is NaN. */
  private static double raised(double side, double candidate) {
    return candidate > side ? candidate : side;
  }

  private static double lowered(double side, double candidate) {
    return candidate < side ? candidate : side;
  }
}
