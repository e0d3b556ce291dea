package org.hexagondiff.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.hexagondiff.kernel.hexagon.HexagonsScalar;
import org.hexagondiff.kernel.hexagon.HexagonsSigned;
import org.hexagondiff.kernel.hexagon.HexagonsVector;
import org.hexagondiff.kernel.linearize.PlanesScalar;
import org.hexagondiff.kernel.linearize.PlanesVector;
import org.hexagondiff.kernel.linearize.RectifiersScalar;
import org.hexagondiff.kernel.linearize.RectifiersVector;
import org.hexagondiff.kernel.linearize.SigmoidsScalar;
import org.hexagondiff.kernel.linearize.SigmoidsVector;
import org.hexagondiff.kernel.matvec.FiltersScalar;
import org.hexagondiff.kernel.matvec.FiltersVector;
import org.hexagondiff.kernel.matvec.MatvecScalar;
import org.hexagondiff.kernel.matvec.MatvecVector;
import org.hexagondiff.kernel.packed.PacksScalar;
import org.hexagondiff.kernel.packed.PacksVector;
import org.hexagondiff.kernel.product.EnclosuresScalar;
import org.hexagondiff.kernel.product.EnclosuresVector;
import org.hexagondiff.kernel.product.ProductsScalar;
import org.hexagondiff.kernel.product.ProductsVector;
import org.hexagondiff.kernel.symbol.SymbolsScalar;
import org.hexagondiff.kernel.symbol.SymbolsVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A run is repeatable only if it cannot tell when the vector kernels took over. */
class SameBitsTest {
  private static final int SPOILT_SIZE = 43;

  static List<Arguments> kernels() {
    return List.of(
        Arguments.of(new ProductsScalar(), new ProductsVector(), false),
        Arguments.of(new PacksScalar(), new PacksVector(), false),
        Arguments.of(new EnclosuresScalar(), new EnclosuresVector(), false),
        Arguments.of(new SymbolsScalar(), new SymbolsVector(), false),
        Arguments.of(new HexagonsScalar(), new HexagonsVector(), false),
        Arguments.of(new FiltersScalar(), new FiltersVector(), false),
        Arguments.of(new MatvecScalar(), new MatvecVector(), false),
        Arguments.of(new RectifiersScalar(), new RectifiersVector(), true),
        Arguments.of(new SigmoidsScalar(), new SigmoidsVector(), true),
        Arguments.of(new PlanesScalar(), new PlanesVector(), true));
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void vectorAndScalarAgreeAtAwkwardLengths(Object scalar, Object vector, boolean padded) {
    for (int size : new int[] {1, 2, 3, 7, 8, 9, 17, 50, 131}) {
      Exercise expected = new Exercise(scalar, size);
      Exercise actual = new Exercise(vector, size);
      expected.run();
      actual.run();
      for (int k = 0; k < expected.arrays.size(); k++) {
        double[] wanted = expected.arrays.get(k);
        double[] got = actual.arrays.get(k);
        int compared = padded ? size : wanted.length;
        assertArrayEquals(
            Arrays.copyOf(wanted, compared),
            Arrays.copyOf(got, compared),
            "array " + k + " at size " + size);
      }
    }
  }

  /** A wrong proof would follow if one version turned what is not finite into a number. */
  @ParameterizedTest
  @MethodSource("kernels")
  void theyAgreeOnNaNAndInfinity(Object scalar, Object vector, boolean padded) {
    for (int seed = 0; seed < 12; seed++) {
      Exercise expected = spoilt(scalar, seed);
      Exercise actual = spoilt(vector, seed);
      for (int k = 0; k < expected.arrays.size(); k++) {
        int compared = padded ? SPOILT_SIZE : expected.arrays.get(k).length;
        assertArrayEquals(
            Arrays.copyOf(expected.arrays.get(k), compared),
            Arrays.copyOf(actual.arrays.get(k), compared),
            "array " + k + " with seed " + seed);
      }
    }
  }

  @Test
  void theHexagonStepWithoutMasksGivesTheSameNumbersOrNone() {
    for (int seed = -1; seed < 12; seed++) {
      Exercise expected = spoilt(new HexagonsScalar(), seed);
      Exercise actual = spoilt(new HexagonsSigned(), seed);
      for (int k = 0; k < expected.arrays.size(); k++) {
        for (int i = 0; i < expected.arrays.get(k).length; i++) {
          double got = actual.arrays.get(k)[i];
          assertTrue(
              got == expected.arrays.get(k)[i] || (seed >= 0 && Double.isNaN(got)), "seed " + seed);
        }
      }
    }
  }

  /** Runs an exercise with a few of its numbers spoilt, or none for a negative seed. */
  private static Exercise spoilt(Object kernel, int seed) {
    Exercise exercise = new Exercise(kernel, SPOILT_SIZE);
    Random random = new Random(seed);
    double[] values = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    for (double[] array : exercise.arrays) {
      for (int i = 0; i < array.length && seed >= 0; i++) {
        if (random.nextInt(seed < 6 ? 200 : 20) == 0) {
          array[i] = values[seed % 2 == 0 ? seed / 2 % 3 : random.nextInt(3)];
        }
      }
    }
    exercise.run();
    return exercise;
  }

  @Test
  void theVectorKernelsTakeOver() {
    Kernels.warmUp();
    assertNotEquals("scalar", Kernels.name());
  }
}
