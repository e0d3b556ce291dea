package org.hexagondiff.cli.samples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.Random;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Region;
import org.junit.jupiter.api.Test;

class NeighbourhoodTest {
  @Test
  void boxesAreTheTightestThatHoldTheExactOnes() {
    Random random = new Random(2);
    for (int trial = 0; trial < 2000; trial++) {
      double value = Math.scalb(random.nextGaussian(), random.nextInt(40) - 20);
      double radius = trial % 10 == 0 ? 0 : Math.scalb(random.nextDouble(), -random.nextInt(70));
      Region box = new Neighbourhood(radius, -1e99, 1e99).of(new double[] {value});
      BigDecimal lower = new BigDecimal(value).subtract(new BigDecimal(radius));
      BigDecimal upper = new BigDecimal(value).add(new BigDecimal(radius));
      assertTrue(new BigDecimal(box.lower(0)[0]).compareTo(lower) <= 0);
      assertTrue(new BigDecimal(Math.nextUp(box.lower(0)[0])).compareTo(lower) > 0);
      assertTrue(new BigDecimal(box.upper(0)[0]).compareTo(upper) >= 0);
      assertTrue(new BigDecimal(Math.nextDown(box.upper(0)[0])).compareTo(upper) < 0);
    }
  }

  @Test
  void boxesAreClipped() {
    Neighbourhood clipped = new Neighbourhood(0.25, 0, 1);
    Region box = clipped.of(new double[] {0, 0.5, 1});
    assertArrayEquals(new double[] {0, 0.25, 0.75}, box.lower(0));
    assertArrayEquals(new double[] {0.25, 0.75, 1}, box.upper(0));
    assertThrows(InvalidInputException.class, () -> clipped.of(new double[] {255}));
    assertThrows(InvalidInputException.class, () -> clipped.of(new double[] {Double.NaN}));
  }
}
