package org.hexagondiff.bench.track;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;

/** Runs duels on a made-up machine, on which every fork takes a second. */
class DuelTest {
  private static final double SHARE = 0.05;

  private final List<String> forks = new ArrayList<>();

  @Test
  void aFifthMoreIsCaughtOnANoisyMachine() throws Exception {
    assertTrue(slowerOfAHundred(1.2) >= 95);
  }

  @Test
  void noChangeRaisesNoAlarmThere() throws Exception {
    assertTrue(slowerOfAHundred(1) <= 1);
  }

  @Test
  void theSidesTakeTurnsToGoFirst() throws Exception {
    decide(100, new Duel("steady", side("a", () -> 1), side("b", () -> 1)));
    assertEquals("abbaabbaab", String.join("", forks));
  }

  @Test
  void onlyTheUndecidedUseTheBudget() throws Exception {
    Random random = new Random(1);
    List<Change> changes =
        decide(
            10,
            new Duel("steady", side("a", () -> 1), side("b", () -> 1)),
            new Duel("wild", side("a", () -> 1), side("b", () -> Math.exp(random.nextGaussian()))));
    assertEquals(
        List.of(Finding.NO_SLOWER, Finding.UNDECIDED),
        changes.stream().map(change -> change.ratio().finding(SHARE)).toList());
    assertEquals(
        List.of(5, 10), changes.stream().map(change -> change.after().forks().size()).toList());
  }

  private int slowerOfAHundred(double factor) throws Exception {
    int slower = 0;
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      double phase = 7 * random.nextDouble();
      // The speed drifts by a factor of two, forks differ by 5%, and a burst hits one in twenty.
      DoubleSupplier machine =
          () ->
              Math.exp(0.35 * Math.sin(phase + forks.size() / 8.0) + 0.05 * random.nextGaussian())
                  * (random.nextInt(20) == 0 ? 1.6 : 1);
      Duel duel =
          new Duel("noisy", side("a", machine), side("b", () -> factor * machine.getAsDouble()));
      slower += decide(60, duel).get(0).ratio().finding(SHARE) == Finding.SLOWER ? 1 : 0;
    }
    return slower;
  }

  private List<Change> decide(double budget, Duel... duels) throws Exception {
    return Duel.decide(List.of(duels), 5, SHARE, budget, () -> forks.size() * 1_000_000_000L);
  }

  private Duel.Side side(String name, DoubleSupplier time) {
    return benchmark -> {
      forks.add(name);
      return new Score.Fork(time.getAsDouble(), 0, Map.of());
    };
  }
}
