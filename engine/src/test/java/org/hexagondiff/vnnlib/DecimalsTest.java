package org.hexagondiff.vnnlib;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import org.hexagondiff.vnnlib.Decimals.Bracket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "3",
        "-0.5",
        "-1e0",
        "+.5",
        "5.",
        "1E+3",
        "-0.0",
        "007.250e-02",
        "999999999999999999",
        "9999999999999999999",
        "-0.12345678901234567890123456789e7",
        "1e-400"
      })
  void parsesExactly(String text) {
    assertEquals(0, new BigDecimal(text).compareTo(parse(text)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", "-.", "1e", "1e+", "1.2.3", "0x10", "1f", "1/2", "-inf", "1e1.5"})
  void takesNothingElseForANumber(String text) {
    assertNull(parse(text));
  }

  @Test
  void bracketsAreTheNearestDoubles() {
    Random random = new Random(3);
    for (int n = 0; n < 30_000; n++) {
      BigInteger digits = new BigInteger(1 + random.nextInt(70), random);
      int scale = n % 10 == 0 ? random.nextInt(650) - 270 : random.nextInt(26) - 1;
      BigDecimal value = new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
      check(value, n % 5 == 0 ? BigDecimal.valueOf(1 + random.nextInt(999), 2) : BigDecimal.ONE);
    }
  }

  @Test
  void bracketsHoldWhereTheSpacingOfDoublesChanges() {
    for (int power = -70; power <= 62; power++) {
      BigDecimal exact = new BigDecimal(Math.scalb(1.0, power));
      for (int digits = 14; digits <= 19; digits++) {
        BigDecimal near = exact.round(new MathContext(digits, RoundingMode.DOWN));
        for (int step = -2; step <= 2; step++) {
          check(near.add(near.ulp().multiply(BigDecimal.valueOf(step))), BigDecimal.ONE);
        }
      }
    }
  }

  private static void check(BigDecimal numerator, BigDecimal denominator) {
    Bracket bracket = Decimals.bracket(numerator, denominator);
    int below = new BigDecimal(bracket.below()).multiply(denominator).compareTo(numerator);
    int above = new BigDecimal(bracket.above()).multiply(denominator).compareTo(numerator);
    boolean exact = below == 0 && above == 0;
    boolean adjacent = below < 0 && above > 0 && Math.nextUp(bracket.below()) == bracket.above();
    assertTrue(exact || adjacent, () -> numerator + " / " + denominator + ": " + bracket);
  }

  private static BigDecimal parse(String text) {
    return Decimals.parse(text.getBytes(US_ASCII), text.length(), 1);
  }
}
