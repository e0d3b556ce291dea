package org.hexagondiff.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The numbers are small integers, so every order of summation gives the same bits. */
class SubstitutionKernelsTest {
  private static final List<Products> PRODUCTS = List.of(new ProductsScalar(), new ProductsVector());

  private final SplittableRandom random = new SplittableRandom(1);

  private double[] integers(int count) {
    return random.ints(count, -4, 5).asDoubleStream().toArray();
  }

  private static int[] strips(int first, int count, int lanes) {
    int[] starts = new int[count];
    Arrays.setAll(starts, k -> (first + count - 1 - k) * lanes);
    return starts;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 7, 11, 17, 29, 37, 47})
  void productsAreThePlainSums(int rows) {
    for (Products products : PRODUCTS) {
      int lanes = products.lanes(rows);
      for (int inners : new int[] {0, 1, 13}) {
        int outers = random.nextInt(1, 12);
        double[] weights = integers(200);
        double[] strips = integers((inners + outers + Products.SPARE_STRIPS) * lanes);
        int[] outer = random.ints(outers, 0, 100).toArray();
        int[] inner = random.ints(inners, 0, 100).toArray();
        int[] sources = strips(0, inners, lanes);
        products.multiply(weights, outer, outers, inner, sources, inners, strips, inners * lanes, lanes);
        for (int at = 0; at < outers * lanes; at++) {
          double sum = 0;
          for (int k = 0; k < inners; k++) {
            sum += weights[outer[at / lanes] + inner[k]] * strips[sources[k] + at % lanes];
          }
          assertEquals(sum, strips[inners * lanes + at], 0);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7, 8, 9, 23})
  void intervalsAndStripsAgree(int size) {
    double[] weights = integers(5 * size);
    Intervals in = new Intervals(5);
    for (double[] part : List.of(in.centre, in.radius, in.magnitude)) {
      System.arraycopy(integers(5), 0, part, 0, 5);
    }
    int lanes = Width.padded(size);
    double[] strips = integers(5 * lanes);
    double[][][] results = new double[2][][];
    for (int version = 0; version < 2; version++) {
      Products products = PRODUCTS.get(version);
      Intervals out = new Intervals(size);
      products.enclose(weights, strips(0, 5, size), in, 5, out, size);
      double[] own = strips.clone();
      double[] constants = new double[lanes];
      products.scale(own, 0, 3, lanes, lanes);
      products.addScaled(own, lanes, -2, 2 * lanes, lanes);
      products.maximise(own, strips(0, 5, lanes), strips(0, 5, 1), 5, in.centre, in.radius, constants, lanes);
      results[version] = new double[][] {out.centre, out.radius, out.magnitude, own, constants};
    }
    for (int part = 0; part < results[0].length; part++) {
      assertArrayEquals(results[0][part], results[1][part], 0);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 24, 32})
  void hexagonStepsAgree(int lanes) {
    int slots = 19;
    double[] table = integers(slots * Hexagons.RECORD);
    for (int at = 0; at < table.length; at += Hexagons.RECORD) {
      table[at + Hexagons.ALPHA] = Math.scalb(1.0, random.nextInt(-2, 3));
      table[at + Hexagons.MINUS_INVERSE_ALPHA] = -1 / table[at + Hexagons.ALPHA];
    }
    double[] start = integers(3 * slots * lanes);
    double[][] strips = {start.clone(), start.clone()};
    double[][] constants = new double[2][lanes];
    int[] records = strips(0, slots, Hexagons.RECORD);
    for (int version = 0; version < 2; version++) {
      Hexagons kernels = version == 0 ? new HexagonsScalar() : new HexagonsVector();
      kernels.hexagons(strips[version], strips(0, slots, lanes), strips(slots, slots, lanes), records, slots, table, constants[version], lanes);
      kernels.lines(strips[version], strips(2 * slots, slots, lanes), records, slots, table, constants[version], lanes);
    }
    assertArrayEquals(strips[0], strips[1], 0);
    assertArrayEquals(constants[0], constants[1], 0);
  }
}
