package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ProgressHistoryTest {
  @Test
  void longHistoryIsThinnedEvenly() {
    ProgressHistory history = new ProgressHistory(null);
    for (int i = 0; i < 10_000; i++) {
      history.accept(new Progress(i, i, 0, OptionalDouble.empty(), OptionalDouble.empty()));
    }
    List<Progress> points = history.points();
    assertEquals(313, points.size());
    for (int i = 0; i < points.size(); i++) {
      assertEquals(32L * i, points.get(i).subproblems());
    }
  }
}
