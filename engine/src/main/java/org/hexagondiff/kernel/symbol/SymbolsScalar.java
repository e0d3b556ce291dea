package org.hexagondiff.kernel.symbol;

import static org.hexagondiff.kernel.simd.MultiplyAdd.madd;

import org.hexagondiff.kernel.product.ProductsScalar;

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
        int at = target + n * BATCH + lane;
        int atNext = target + next * BATCH + lane;
        ProductsScalar.tile(
            weights, first, second, inner, sources, inners, from, lane, to, at, atNext);
      }
    }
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
