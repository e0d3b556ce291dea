package org.hexagondiff.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.kernel.hexagon.HexagonsScalar;
import org.hexagondiff.kernel.hexagon.HexagonsVector;
import org.hexagondiff.kernel.linearize.PlanesScalar;
import org.hexagondiff.kernel.linearize.PlanesVector;
import org.hexagondiff.kernel.linearize.RectifiersScalar;
import org.hexagondiff.kernel.linearize.RectifiersVector;
import org.hexagondiff.kernel.linearize.SigmoidsScalar;
import org.hexagondiff.kernel.linearize.SigmoidsVector;
import org.hexagondiff.kernel.matvec.MatvecScalar;
import org.hexagondiff.kernel.matvec.MatvecVector;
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
  static List<Arguments> kernels() {
    return List.of(
        Arguments.of(new ProductsScalar(), new ProductsVector(), false),
        Arguments.of(new SymbolsScalar(), new SymbolsVector(), false),
        Arguments.of(new HexagonsScalar(), new HexagonsVector(), false),
        Arguments.of(new MatvecScalar(), new MatvecVector(), false),
        Arguments.of(new RectifiersScalar(), new RectifiersVector(), true),
        Arguments.of(new SigmoidsScalar(), new SigmoidsVector(), true),
        Arguments.of(new PlanesScalar(), new PlanesVector(), true));
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void vectorAndScalarAgreeAtAwkwardLengths(Object scalar, Object vector, boolean padded) {
    for (int size : new int[] {1, 2, 3, 7, 8, 9, 17, 50, 131}) {
      Drill expected = new Drill(scalar, size);
      Drill actual = new Drill(vector, size);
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

  @Test
  void theVectorKernelsTakeOver() {
    Kernels.warmUp();
    assertNotEquals("scalar", Kernels.name());
  }
}
