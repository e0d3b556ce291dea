package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.Screening.Rest;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.query.Box;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A root's pass on several threads, and one that a stop cuts short. */
class RootPassTest {
  private static final int PAIRS = Integer.getInteger("pairs", 30);

  @ParameterizedTest
  @EnumSource(Family.class)
  void threadsChangeNeitherTheBoundsNorTheWork(Family family) {
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      Differences alone = optimisedRoot(random, 1);
      Differences shared = optimisedRoot(random, 4);
      assertArrayEquals(alone.cheap(), shared.cheap(), "seed " + seed);
      assertEquals(alone.workspace.work(), shared.workspace.work(), "seed " + seed);
    }
  }

  private static Differences optimisedRoot(RandomPair random, int threads) {
    Plan.Forced way = new Plan.Forced(1 << 24, Rest.UNSTABLE);
    Differences rows = new Differences(random.first(), random.second(), false, way);
    Box box = random.box();
    rows.workspace.useThreads(threads);
    assertEquals(Pass.LINEARIZED, rows.workspace.root(box.lower(), box.upper()));
    assertEquals(Pass.LINEARIZED, rows.workspace.optimiseGbounds(box.lower(), box.upper(), 2));
    return rows;
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void aStopAtAnyMomentLeavesTrueBounds(Family family) {
    int cutShort = 0;
    for (long seed = 0; seed < PAIRS; seed++) {
      for (int moment = 0; moment < 64; moment += 1 + moment / 2) {
        cutShort += isCutShort(RandomPair.of(seed, family), seed, moment) ? 1 : 0;
      }
    }
    assertTrue(cutShort > PAIRS, cutShort + " passes were cut short");
  }

  private static boolean isCutShort(RandomPair random, long seed, int moment) {
    int[] polls = {0};
    Plan.Forced way = seed % 2 == 0 ? null : new Plan.Forced(1 << 24, Rest.LOOSE);
    Differences rows =
        new Differences(random.first(), random.second(), false, way, () -> polls[0]++ >= moment);
    Pass pass = rows.workspace.quickRoot(random.box().lower(), random.box().upper());
    String where = "seed " + seed + " at poll " + moment;
    if (pass != Pass.LINEARIZED) {
      // Intervals alone may leave an activation's domain.
      assertEquals(Pass.STOPPED, pass, where);
      return false;
    }
    double[][] values = ForwardPassTest.values(rows, random.sample(new SplittableRandom(moment)));
    assertNull(Exclusions.first(rows.workspace, values), where);
    double[] bounds = rows.cheap();
    for (int row = 0; row < bounds.length; row++) {
      double first = values[rows.pair.first().output()][row / 2];
      double second = values[rows.pair.second().output()][row / 2];
      assertTrue(Differences.sign(row) * (second - first) <= bounds[row], where);
    }
    return rows.workspace.wasCutShort();
  }
}
