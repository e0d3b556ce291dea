package org.hexagondiff.kernel.product;

import static org.hexagondiff.kernel.product.Tiles.single;
import static org.hexagondiff.kernel.product.Tiles.tile1;
import static org.hexagondiff.kernel.product.Tiles.tile2;
import static org.hexagondiff.kernel.product.Tiles.tile3;
import static org.hexagondiff.kernel.product.Tiles.tile4;
import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;

/** {@link Products} on the Vector API. */
public final class ProductsVector implements Products {
  /** Sixteen sums need the 32 registers that come with 512 bits. */
  private static final int WIDEST = LANES == 8 ? 4 : 3;

  /** So short a sum ends before the next vector of rows has to wait for it. */
  private static final int SHORT_SUM = 25;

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
    if (outers == 1 && inners <= SHORT_SUM) {
      single(weights, outer[0], inner, sources, inners, strips, target, lanes);
      return;
    }
    int lane = 0;
    while (lane < lanes) {
      int left = (lanes - lane) / LANES;
      // A tile one vector wide waits on its loads, so the last two tiles share what is left.
      int vectors = left <= WIDEST ? left : Math.min(WIDEST, (left + 1) / 2);
      for (int n = 0; n < outers; n += 4) {
        switch (vectors) {
          case 1 ->
              tile1(weights, outer, outers, inner, sources, inners, strips, target, lanes, lane, n);
          case 2 ->
              tile2(
                  weights, outer, outers, inner, sources, inners, strips, strips, target, lanes,
                  lane, n);
          case 3 ->
              tile3(weights, outer, outers, inner, sources, inners, strips, target, lanes, lane, n);
          default ->
              tile4(weights, outer, outers, inner, sources, inners, strips, target, lanes, lane, n);
        }
      }
      lane += vectors * LANES;
    }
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
    int lane = 0;
    for (; lane + 4 * LANES <= lanes; lane += 4 * LANES) {
      maximiseFour(strips, sources, neurons, count, centre, radius, constants, lane);
    }
    for (; lane < lanes; lane += LANES) {
      DoubleVector middle = DoubleVector.fromArray(SPECIES, constants, lane);
      DoubleVector reach = DoubleVector.zero(SPECIES);
      for (int k = 0; k < count; k++) {
        DoubleVector strip = DoubleVector.fromArray(SPECIES, strips, sources[k] + lane);
        int neuron = neurons[k];
        DoubleVector c = DoubleVector.broadcast(SPECIES, centre[neuron]);
        DoubleVector r = DoubleVector.broadcast(SPECIES, radius[neuron]);
        middle = FMA ? strip.fma(c, middle) : strip.mul(c).add(middle);
        reach = FMA ? strip.abs().fma(r, reach) : strip.abs().mul(r).add(reach);
      }
      middle.add(reach).intoArray(constants, lane);
    }
  }

  /** Four vectors of rows at once, so that strips beyond the cache are fetched only once. */
  private static void maximiseFour(
      double[] strips,
      int[] sources,
      int[] neurons,
      int count,
      double[] centre,
      double[] radius,
      double[] constants,
      int lane) {
    DoubleVector middle0 = DoubleVector.fromArray(SPECIES, constants, lane);
    DoubleVector middle1 = DoubleVector.fromArray(SPECIES, constants, lane + LANES);
    DoubleVector middle2 = DoubleVector.fromArray(SPECIES, constants, lane + 2 * LANES);
    DoubleVector middle3 = DoubleVector.fromArray(SPECIES, constants, lane + 3 * LANES);
    DoubleVector reach0 = DoubleVector.zero(SPECIES);
    DoubleVector reach1 = reach0;
    DoubleVector reach2 = reach0;
    DoubleVector reach3 = reach0;
    for (int k = 0; k < count; k++) {
      int at = sources[k] + lane;
      DoubleVector c = DoubleVector.broadcast(SPECIES, centre[neurons[k]]);
      DoubleVector r = DoubleVector.broadcast(SPECIES, radius[neurons[k]]);
      DoubleVector strip = DoubleVector.fromArray(SPECIES, strips, at);
      middle0 = FMA ? strip.fma(c, middle0) : strip.mul(c).add(middle0);
      reach0 = FMA ? strip.abs().fma(r, reach0) : strip.abs().mul(r).add(reach0);
      strip = DoubleVector.fromArray(SPECIES, strips, at + LANES);
      middle1 = FMA ? strip.fma(c, middle1) : strip.mul(c).add(middle1);
      reach1 = FMA ? strip.abs().fma(r, reach1) : strip.abs().mul(r).add(reach1);
      strip = DoubleVector.fromArray(SPECIES, strips, at + 2 * LANES);
      middle2 = FMA ? strip.fma(c, middle2) : strip.mul(c).add(middle2);
      reach2 = FMA ? strip.abs().fma(r, reach2) : strip.abs().mul(r).add(reach2);
      strip = DoubleVector.fromArray(SPECIES, strips, at + 3 * LANES);
      middle3 = FMA ? strip.fma(c, middle3) : strip.mul(c).add(middle3);
      reach3 = FMA ? strip.abs().fma(r, reach3) : strip.abs().mul(r).add(reach3);
    }
    middle0.add(reach0).intoArray(constants, lane);
    middle1.add(reach1).intoArray(constants, lane + LANES);
    middle2.add(reach2).intoArray(constants, lane + 2 * LANES);
    middle3.add(reach3).intoArray(constants, lane + 3 * LANES);
  }

  @Override
  public void scale(double[] strips, int from, double factor, int to, int lanes) {
    DoubleVector times = DoubleVector.broadcast(SPECIES, factor);
    for (int lane = 0; lane < lanes; lane += LANES) {
      DoubleVector.fromArray(SPECIES, strips, from + lane).mul(times).intoArray(strips, to + lane);
    }
  }

  @Override
  public void addScaled(double[] strips, int from, double factor, int to, int lanes) {
    DoubleVector times = DoubleVector.broadcast(SPECIES, factor);
    for (int lane = 0; lane < lanes; lane += LANES) {
      DoubleVector sum = DoubleVector.fromArray(SPECIES, strips, to + lane);
      DoubleVector strip = DoubleVector.fromArray(SPECIES, strips, from + lane);
      sum = FMA ? strip.fma(times, sum) : strip.mul(times).add(sum);
      sum.intoArray(strips, to + lane);
    }
  }
}
