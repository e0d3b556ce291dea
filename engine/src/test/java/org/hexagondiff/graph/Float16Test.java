package org.hexagondiff.graph;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class Float16Test {
  private static final int LARGEST_BITS = 0x7bff;

  @Test
  void everyValueAndEveryTieRoundsAsIeeeSays() {
    for (int bits = 0; bits < LARGEST_BITS; bits++) {
      double below = decode(bits);
      double above = decode(bits + 1);
      double tie = (below + above) / 2;
      for (int sign = -1; sign <= 1; sign += 2) {
        assertEquals(sign * below, Float16.round(sign * below));
        assertEquals(sign * below, Float16.round(sign * Math.nextDown(tie)));
        assertEquals(sign * above, Float16.round(sign * Math.nextUp(tie)));
        assertEquals(sign * (bits % 2 == 0 ? below : above), Float16.round(sign * tie));
      }
    }
  }

  @Test
  void overflowsFrom65520() {
    assertEquals(65504, Float16.round(Math.nextDown(65520.0)));
    assertEquals(Double.POSITIVE_INFINITY, Float16.round(65520));
    assertEquals(Double.NEGATIVE_INFINITY, Float16.round(-1e300));
    assertEquals(Double.NaN, Float16.round(Double.NaN));
  }

  private static double decode(int bits) {
    int exponent = bits >> 10;
    int fraction = bits & 0x3ff;
    return exponent == 0
        ? Math.scalb((double) fraction, -24)
        : Math.scalb(1024.0 + fraction, exponent - 25);
  }
}
