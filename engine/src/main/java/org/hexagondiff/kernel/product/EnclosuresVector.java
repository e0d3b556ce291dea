package org.hexagondiff.kernel.product;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;

/** {@link Enclosures} on the Vector API. */
public final class EnclosuresVector implements Enclosures {
  private static final EnclosuresScalar SCALAR = new EnclosuresScalar();

  @Override
  public void enclose(
      double[] weights, int[] starts, Intervals in, int count, Intervals out, int size) {
    if (size < LANES) {
      SCALAR.enclose(weights, starts, in, count, out, size);
      return;
    }
    // The last vectors overlap, so no load runs past the weights.
    int last = size - LANES;
    for (int j = 0; j < size; j += 2 * LANES) {
      two(weights, starts, in, count, out, Math.min(j, last), Math.min(j + LANES, last));
    }
  }

  private static void two(
      double[] weights, int[] starts, Intervals in, int count, Intervals out, int j0, int j1) {
    DoubleVector centre0 = DoubleVector.zero(SPECIES);
    DoubleVector radius0 = centre0;
    DoubleVector magnitude0 = centre0;
    DoubleVector centre1 = centre0;
    DoubleVector radius1 = centre0;
    DoubleVector magnitude1 = centre0;
    for (int k = 0; k < count; k++) {
      DoubleVector c = DoubleVector.broadcast(SPECIES, in.centre[k]);
      DoubleVector r = DoubleVector.broadcast(SPECIES, in.radius[k]);
      DoubleVector m = DoubleVector.broadcast(SPECIES, in.magnitude[k]);
      DoubleVector w0 = DoubleVector.fromArray(SPECIES, weights, starts[k] + j0);
      centre0 = FMA ? w0.fma(c, centre0) : w0.mul(c).add(centre0);
      w0 = w0.abs();
      radius0 = FMA ? w0.fma(r, radius0) : w0.mul(r).add(radius0);
      magnitude0 = FMA ? w0.fma(m, magnitude0) : w0.mul(m).add(magnitude0);
      DoubleVector w1 = DoubleVector.fromArray(SPECIES, weights, starts[k] + j1);
      centre1 = FMA ? w1.fma(c, centre1) : w1.mul(c).add(centre1);
      w1 = w1.abs();
      radius1 = FMA ? w1.fma(r, radius1) : w1.mul(r).add(radius1);
      magnitude1 = FMA ? w1.fma(m, magnitude1) : w1.mul(m).add(magnitude1);
    }
    centre0.intoArray(out.centre, j0);
    radius0.intoArray(out.radius, j0);
    magnitude0.intoArray(out.magnitude, j0);
    centre1.intoArray(out.centre, j1);
    radius1.intoArray(out.radius, j1);
    magnitude1.intoArray(out.magnitude, j1);
  }
}
