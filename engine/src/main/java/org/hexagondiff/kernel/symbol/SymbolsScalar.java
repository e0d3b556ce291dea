package org.hexagondiff.kernel.symbol;

import static org.hexagondiff.kernel.simd.MultiplyAdd.madd;

/** {@link Symbols} in plain Java, with a register tile of two strips by four symbols. */
public final class SymbolsScalar implements Symbols {
  @Override
  public void multiply(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] from,
      double[] to,
      int target) {
    for (int n = 0; n < outers; n += 2) {
      int next = Math.min(n + 1, outers - 1);
      int first = outer[n];
      int second = outer[next];
      for (int lane = 0; lane < BATCH; lane += 4) {
        double a0 = 0;
        double a1 = 0;
        double a2 = 0;
        double a3 = 0;
        double b0 = 0;
        double b1 = 0;
        double b2 = 0;
        double b3 = 0;
        for (int k = 0; k < inners; k++) {
          int at = sources[k] + lane;
          double a = weights[first + inner[k]];
          double b = weights[second + inner[k]];
          a0 = madd(a, from[at], a0);
          b0 = madd(b, from[at], b0);
          a1 = madd(a, from[at + 1], a1);
          b1 = madd(b, from[at + 1], b1);
          a2 = madd(a, from[at + 2], a2);
          b2 = madd(b, from[at + 2], b2);
          a3 = madd(a, from[at + 3], a3);
          b3 = madd(b, from[at + 3], b3);
        }
        store(to, target + n * BATCH + lane, a0, a1, a2, a3);
        store(to, target + next * BATCH + lane, b0, b1, b2, b3);
      }
    }
  }

  private static void store(double[] to, int at, double s0, double s1, double s2, double s3) {
    to[at] = s0;
    to[at + 1] = s1;
    to[at + 2] = s2;
    to[at + 3] = s3;
  }

  @Override
  public void scatter(
      double[] weights,
      int[] reads,
      int[] writes,
      int first,
      int end,
      double[] from,
      int source,
      double[] to,
      int target) {
    for (int k = first; k < end; k++) {
      double weight = weights[k];
      int read = source + reads[k];
      int write = target + writes[k];
      for (int lane = 0; lane < BATCH; lane++) {
        to[write + lane] = madd(from[read + lane], weight, to[write + lane]);
      }
    }
  }

  @Override
  public void addSizes(double[] from, int source, int length, double[] sums) {
    for (int i = 0; i < length; i++) {
      sums[i] += Math.abs(from[source + i]);
    }
  }
}
