package org.hexagondiff.search.schedule;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class QuotaTest {
  @Test
  void aRunIsCutLateIfItGrowsAndEarlyIfItCloses() {
    Quota eightParts = new Quota(0, Long.MAX_VALUE, 1, Long.MAX_VALUE, 8, 0, () -> false);
    assertFalse(eightParts.isRipe(255, 254));
    assertTrue(eightParts.isRipe(256, 255));
    assertTrue(eightParts.isRipe(8, 40));
    assertFalse(eightParts.isRipe(7, 1_000_000));
    assertFalse(
        new Quota(0, 0, 1, 0, Integer.MAX_VALUE, 0, () -> false).isRipe(1_000_000, Long.MAX_VALUE));
  }
}
