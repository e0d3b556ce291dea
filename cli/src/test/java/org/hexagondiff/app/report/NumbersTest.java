package org.hexagondiff.app.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.OptionalDouble;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NumbersTest {
  @Test
  void printedIntervalsEncloseTheTrueOnes() {
    Random random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      double value = Math.scalb(random.nextDouble(), random.nextInt(400) - 200);
      BigDecimal exact = new BigDecimal(value);
      assertTrue(new BigDecimal(Numbers.up(OptionalDouble.of(value))).compareTo(exact) >= 0);
      assertTrue(new BigDecimal(Numbers.down(OptionalDouble.of(value))).compareTo(exact) <= 0);
    }
  }

  @Test
  void numbersAreShort() {
    assertEquals("0.00123457", Numbers.up(OptionalDouble.of(0.001234561)));
    assertEquals("0.00123456", Numbers.down(OptionalDouble.of(0.001234569)));
    assertEquals("1200", Numbers.up(OptionalDouble.of(1200)));
    assertEquals("0", Numbers.up(OptionalDouble.of(0)));
    assertEquals("1.5e-9", Numbers.nearest(1.5e-9, 6));
    assertEquals("none", Numbers.up(OptionalDouble.empty()));
  }

  @Test
  void decimalsRoundInTheDirectionAsked() {
    assertEquals(Math.nextDown(0.1), Numbers.floor(new BigDecimal("0.1")));
    assertEquals(0.1, Numbers.ceiling(new BigDecimal("0.1")));
    assertEquals(0.3, Numbers.floor(new BigDecimal("0.3")));
    assertEquals(Math.nextUp(0.3), Numbers.ceiling(new BigDecimal("0.3")));
    assertEquals(0.5, Numbers.floor(new BigDecimal("0.5")));
    assertEquals(0.5, Numbers.ceiling(new BigDecimal("0.5")));
    assertEquals(0.0, Numbers.floor(new BigDecimal("1e-999999999")));
  }
}
