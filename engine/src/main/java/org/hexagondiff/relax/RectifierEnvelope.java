package org.hexagondiff.relax;

import org.hexagondiff.kernel.linearize.Gbounds;

/**
 * Two more planes on each side of a rectifier's difference. The plane in {@code d} alone lets a
 * pair be off where it is far on, and on where it is far off. These lean on the neuron's own value,
 * and are exact at one end of its range each. With that plane they make up the convex envelope.
 */
public final class RectifierEnvelope {
  private RectifierEnvelope() {}

  /**
   * Writes the plane that is exact where both neurons are most off at {@code off}, and the one that
   * is exact where they are most on at {@code on}: each as coefficients on x and y and an
   * intercept. The leak is below 1. The numbers are a few roundings from true ones; {@link #scale}
   * limits the harm.
   */
  public static void write(
      Gbounds g, int slot, double leak, boolean above, double[] planes, int off, int on) {
    // Above relu(v) - relu(z), where z is beta * x on the upper side and y on the lower.
    double beta = g.beta[slot];
    double least = above ? beta * g.lx[slot] : g.ly[slot];
    double most = above ? beta * g.ux[slot] : g.uy[slot];
    double lead = Math.max(above ? g.ud[slot] : -g.ld[slot], 0);
    double lag = Math.max(above ? -g.ld[slot] : g.ud[slot], 0);
    double rise = lead < -least ? lead / -least : 1;
    double fall = lag < most ? lag / most : 1;
    store(rise, 0, lead, beta, leak, above, planes, off);
    store(-1 - fall, 1, lag, beta, leak, above, planes, on);
  }

  /** The planes' error over the hexagon is at most a few roundings of this. */
  public static double scale(Gbounds g, int slot, double leak) {
    double x = Math.max(-g.lx[slot], g.ux[slot]);
    double y = Math.max(-g.ly[slot], g.uy[slot]);
    return 4 * (1 + Math.abs(leak)) * (g.beta[slot] * x + y);
  }

  private static void store(
      double onZ,
      double onV,
      double intercept,
      double beta,
      double leak,
      boolean above,
      double[] planes,
      int at) {
    double kink = 1 - leak;
    planes[at] = beta * (kink * (above ? onZ : -onV) - leak);
    planes[at + 1] = kink * (above ? onV : -onZ) + leak;
    planes[at + 2] = kink * (above ? intercept : -intercept);
  }
}
