package org.hexagondiff.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.kernel.product.Products;
import org.hexagondiff.kernel.product.ProductsScalar;
import org.hexagondiff.kernel.product.ProductsVector;
import org.hexagondiff.kernel.simd.Width;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The numbers are small integers, so every order of summation gives the same bits. */
class SubstitutionKernelsTest {
  private static final List<Products> PRODUCTS =
      List.of(new ProductsScalar(), new ProductsVector());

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
      int lanes = Width.padded(rows);
      for (int inners : new int[] {0, 1, 13}) {
        int outers = random.nextInt(1, 12);
        double[] weights = integers(200);
        double[] strips = integers((inners + outers + Products.SPARE_STRIPS) * lanes);
        int[] outer = random.ints(outers, 0, 100).toArray();
        int[] inner = random.ints(inners, 0, 100).toArray();
        int[] sources = strips(0, inners, lanes);
        products.multiply(
            weights, outer, outers, inner, sources, inners, strips, inners * lanes, lanes);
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
}
