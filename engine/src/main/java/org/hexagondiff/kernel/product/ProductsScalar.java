package org.hexagondiff.kernel.product;

import static org.hexagondiff.kernel.simd.MultiplyAdd.madd;

/** {@link Products} in plain Java, with a register tile of two strips by four rows. */
public final class ProductsScalar implements Products {
  @Override
  public void multiply(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      int target,
      int lanes) {
    for (int n = 0; n < outers; n += 2) {
      int first = outer[n];
      int second = outer[Math.min(n + 1, outers - 1)];
      for (int lane = 0; lane < lanes; lane += 4) {
        int to = target + n * lanes + lane;
        tile(weights, first, second, inner, sources, inners, strips, lane, strips, to, to + lanes);
      }
    }
  }

  /** Four lanes of two sums of strips, which it writes from {@code to} and {@code next} on. */
  public static void tile(
      double[] weights,
      int first,
      int second,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      int lane,
      double[] sums,
      int to,
      int next) {
    double a0 = 0;
    double a1 = 0;
    double a2 = 0;
    double a3 = 0;
    double b0 = 0;
    double b1 = 0;
    double b2 = 0;
    double b3 = 0;
    for (int k = 0; k < inners; k++) {
      int from = sources[k] + lane;
      double a = weights[first + inner[k]];
      double b = weights[second + inner[k]];
      a0 = madd(a, strips[from], a0);
      b0 = madd(b, strips[from], b0);
      a1 = madd(a, strips[from + 1], a1);
      b1 = madd(b, strips[from + 1], b1);
      a2 = madd(a, strips[from + 2], a2);
      b2 = madd(b, strips[from + 2], b2);
      a3 = madd(a, strips[from + 3], a3);
      b3 = madd(b, strips[from + 3], b3);
    }
    sums[to] = a0;
    sums[to + 1] = a1;
    sums[to + 2] = a2;
    sums[to + 3] = a3;
    sums[next] = b0;
    sums[next + 1] = b1;
    sums[next + 2] = b2;
    sums[next + 3] = b3;
  }

  @Override
  public void maximise(
      double[] strips,
      int[] sources,
      int[] neurons,
      int count,
      double[] centre,
      double[] radius,
      double[] constants,
      int lanes) {
    for (int lane = 0; lane < lanes; lane += 2) {
      double middle0 = constants[lane];
      double middle1 = constants[lane + 1];
      double reach0 = 0;
      double reach1 = 0;
      for (int k = 0; k < count; k++) {
        int from = sources[k] + lane;
        int neuron = neurons[k];
        middle0 = madd(strips[from], centre[neuron], middle0);
        middle1 = madd(strips[from + 1], centre[neuron], middle1);
        reach0 = madd(Math.abs(strips[from]), radius[neuron], reach0);
        reach1 = madd(Math.abs(strips[from + 1]), radius[neuron], reach1);
      }
      constants[lane] = middle0 + reach0;
      constants[lane + 1] = middle1 + reach1;
    }
  }

  @Override
  public void scale(double[] strips, int from, double factor, int to, int lanes) {
    for (int lane = 0; lane < lanes; lane++) {
      strips[to + lane] = factor * strips[from + lane];
    }
  }

  @Override
  public void addScaled(double[] strips, int from, double factor, int to, int lanes) {
    for (int lane = 0; lane < lanes; lane++) {
      strips[to + lane] = madd(strips[from + lane], factor, strips[to + lane]);
    }
  }
}
