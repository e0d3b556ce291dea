package org.hexagondiff.search.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThinnedHistoryTest {
  @Test
  void longHistoryIsThinnedEvenly() {
    ThinnedHistory<Integer> history = new ThinnedHistory<>(null);
    IntStream.range(0, 10_000).forEach(history::accept);
    assertEquals(
        IntStream.rangeClosed(0, 313).mapToObj(i -> 32 * i).toList(), history.endingIn(32 * 313));
  }
}
