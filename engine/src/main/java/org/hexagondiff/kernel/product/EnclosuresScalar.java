package org.hexagondiff.kernel.product;

import static org.hexagondiff.kernel.simd.MultiplyAdd.madd;

/** {@link Enclosures} in plain Java. */
public final class EnclosuresScalar implements Enclosures {
  @Override
  public void enclose(
      double[] weights, int[] starts, Intervals in, int count, Intervals out, int size) {
    for (int j = 0; j < size; j += 2) {
      two(weights, starts, in, count, out, j, Math.min(j + 1, size - 1));
    }
  }

  /** Two sums at once, since each waits for its last term. */
  private static void two(
      double[] weights, int[] starts, Intervals in, int count, Intervals out, int j0, int j1) {
    double centre0 = 0;
    double radius0 = 0;
    double magnitude0 = 0;
    double centre1 = 0;
    double radius1 = 0;
    double magnitude1 = 0;
    for (int k = 0; k < count; k++) {
      double w0 = weights[starts[k] + j0];
      centre0 = madd(w0, in.centre[k], centre0);
      radius0 = madd(Math.abs(w0), in.radius[k], radius0);
      magnitude0 = madd(Math.abs(w0), in.magnitude[k], magnitude0);
      double w1 = weights[starts[k] + j1];
      centre1 = madd(w1, in.centre[k], centre1);
      radius1 = madd(Math.abs(w1), in.radius[k], radius1);
      magnitude1 = madd(Math.abs(w1), in.magnitude[k], magnitude1);
    }
    out.centre[j0] = centre0;
    out.radius[j0] = radius0;
    out.magnitude[j0] = magnitude0;
    out.centre[j1] = centre1;
    out.radius[j1] = radius1;
    out.magnitude[j1] = magnitude1;
  }
}
