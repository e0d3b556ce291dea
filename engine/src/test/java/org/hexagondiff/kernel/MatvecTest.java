package org.hexagondiff.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.hexagondiff.kernel.matvec.Matvec;
import org.hexagondiff.kernel.matvec.MatvecScalar;
import org.hexagondiff.kernel.matvec.MatvecVector;
import org.hexagondiff.kernel.simd.Width;
import org.junit.jupiter.api.Test;

class MatvecTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void bothVersionsMatchPlainSumsAtEveryLength() {
    for (Matvec kernels : new Matvec[] {new MatvecScalar(), new MatvecVector()}) {
      for (int length = 1; length <= 75; length++) {
        for (int count : new int[] {0, 1, 2, 7}) {
          compare(kernels, count, length);
        }
      }
    }
  }

  private void compare(Matvec kernels, int count, int length) {
    double[] matrix = integers(length + 20);
    int[] rows = random.ints(count, 0, 21).toArray();
    double[] factors = integers(count);
    double[] vector = integers(length);
    double[] combined = untouched(length + 1);
    double[] dots = untouched(count + 1);
    double[] actualCombined = combined.clone();
    double[] actualDots = dots.clone();
    Arrays.fill(combined, 0, length, 0);
    Arrays.fill(dots, 0, count, 0);
    for (int k = 0; k < count; k++) {
      for (int j = 0; j < length; j++) {
        combined[j] += factors[k] * matrix[rows[k] + j];
        dots[k] += vector[j] * matrix[rows[k] + j];
      }
    }
    kernels.combine(matrix, rows, count, length, factors, actualCombined);
    kernels.dots(matrix, rows, count, length, vector, actualDots, new double[Width.PADDING]);
    assertArrayEquals(combined, actualCombined, 0, count + " rows of " + length);
    assertArrayEquals(dots, actualDots, 0, count + " rows of " + length);
  }

  /** Small integers make every order of summation exact. */
  private double[] integers(int count) {
    return random.ints(count, -99, 100).asDoubleStream().toArray();
  }

  private static double[] untouched(int count) {
    double[] values = new double[count];
    Arrays.fill(values, Double.NaN);
    return values;
  }
}
