package org.hexagondiff.kernel.product;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;

/** {@link Products} on the Vector API. */
public final class ProductsVector implements Products {
  private static final String NAME = "vector-" + LANES * Double.SIZE;

  @Override
  public String name() {
    return NAME;
  }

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
    Tiles.multiply(weights, outer, outers, inner, sources, inners, strips, target, lanes);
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
    for (int lane = 0; lane < lanes; lane += LANES) {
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

  @Override
  public void enclose(
      double[] weights, int[] starts, Intervals in, int count, Intervals out, int size) {
    if (size < LANES) {
      ProductsScalar.encloseEach(weights, starts, in, count, out, size);
      return;
    }
    for (int j = 0; j < size; j += LANES) {
      // The last vector overlaps the one before, so no load runs past the weights.
      encloseColumns(weights, starts, in, count, out, Math.min(j, size - LANES));
    }
  }

  private static void encloseColumns(
      double[] weights, int[] starts, Intervals in, int count, Intervals out, int j) {
    double[] centres = in.centre;
    double[] radii = in.radius;
    double[] magnitudes = in.magnitude;
    DoubleVector centre = DoubleVector.zero(SPECIES);
    DoubleVector radius = centre;
    DoubleVector magnitude = centre;
    for (int k = 0; k < count; k++) {
      DoubleVector weight = DoubleVector.fromArray(SPECIES, weights, starts[k] + j);
      DoubleVector size = weight.abs();
      DoubleVector c = DoubleVector.broadcast(SPECIES, centres[k]);
      DoubleVector r = DoubleVector.broadcast(SPECIES, radii[k]);
      DoubleVector m = DoubleVector.broadcast(SPECIES, magnitudes[k]);
      centre = FMA ? weight.fma(c, centre) : weight.mul(c).add(centre);
      radius = FMA ? size.fma(r, radius) : size.mul(r).add(radius);
      magnitude = FMA ? size.fma(m, magnitude) : size.mul(m).add(magnitude);
    }
    centre.intoArray(out.centre, j);
    radius.intoArray(out.radius, j);
    magnitude.intoArray(out.magnitude, j);
  }
}
