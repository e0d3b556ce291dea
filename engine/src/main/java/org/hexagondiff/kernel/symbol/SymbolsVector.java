package org.hexagondiff.kernel.symbol;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;
import org.hexagondiff.kernel.product.Tiles;

/** {@link Symbols} on the Vector API, with a register tile of four strips by two vectors. */
public final class SymbolsVector implements Symbols {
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
    for (int n = 0; n < outers; n += 4) {
      for (int lane = 0; lane < BATCH; lane += 2 * LANES) {
        Tiles.tile2(
            weights, outer, outers, inner, sources, inners, from, to, target, BATCH, lane, n);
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
      DoubleVector w = DoubleVector.broadcast(SPECIES, weights[k]);
      int read = source + reads[k];
      int write = target + writes[k];
      for (int lane = 0; lane < BATCH; lane += LANES) {
        DoubleVector strip = DoubleVector.fromArray(SPECIES, from, read + lane);
        DoubleVector sum = DoubleVector.fromArray(SPECIES, to, write + lane);
        sum = FMA ? strip.fma(w, sum) : strip.mul(w).add(sum);
        sum.intoArray(to, write + lane);
      }
    }
  }

  @Override
  public void addSizes(double[] from, int source, int length, double[] sums) {
    for (int i = 0; i < length; i += LANES) {
      DoubleVector sizes = DoubleVector.fromArray(SPECIES, from, source + i).abs();
      DoubleVector.fromArray(SPECIES, sums, i).add(sizes).intoArray(sums, i);
    }
  }
}
