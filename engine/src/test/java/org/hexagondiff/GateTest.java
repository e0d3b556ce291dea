package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  @ParameterizedTest
  @CsvSource({
    "0.97, 97, 3, 0, EQUIVALENT",
    "0.97, 96, 3, 1, UNKNOWN",
    "0.97, 96, 4, 0, DIFFERENT",
    // In doubles, 0.07 * 100 is above 7.
    "0.07, 7, 93, 0, EQUIVALENT",
    "0.971, 97, 3, 0, DIFFERENT",
    "1, 9, 0, 1, UNKNOWN"
  })
  void onlyProvedSamplesPassAndOnlyRefutedOnesFail(
      double share, int equivalent, int different, int unknown, Verdict verdict) {
    assertEquals(verdict, new Gate(share, new Tally(equivalent, different, unknown)).verdict());
  }

  /** The limits are the 5% quantiles of Beta(k, n - k + 1), computed to 30 digits. */
  @ParameterizedTest
  @CsvSource({
    "0, 5, 0",
    "1, 1, 0.05",
    "1, 1000, 5.1291978909e-05",
    "2, 10, 0.0367714378875",
    "98, 100, 0.938380799604",
    "100, 100, 0.970486950393",
    "48731, 50000, 0.973432478774"
  })
  void theLimitIsClopperAndPearsons(int proved, int total, double limit) {
    double ours = new Gate(0.5, new Tally(proved, 0, total - proved)).lowerLimit();
    assertTrue(ours <= limit, ours + " is above " + limit);
    assertEquals(limit, ours, 1e-8);
  }

  @Test
  void aShareOutOfRangeIsRefused() {
    for (double share : new double[] {0, 1.5, Double.NaN}) {
      assertThrows(InvalidInputException.class, () -> new Gate(share, new Tally(1, 0, 0)));
    }
  }
}
