package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.rows.Clip;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.kernel.Hardware;
import org.hexagondiff.query.Box;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AllocationTest {
  /** Buffers grow in the first pass, and C2 may compile a kernel again after a new kind of data. */
  private static final int PATIENCE = 2000;

  /** So many rounds in a row must be clean. */
  private static final int CLEAN = 50;

  @ParameterizedTest
  @EnumSource(Family.class)
  void warmPassesAllocateNothing(Family family) {
    Hardware.warmUpNativeWidth();
    RandomPair random;
    Differences rows;
    List<Split> sides;
    List<Split> clipped;
    Snapshot root;
    long seed = 0;
    do {
      random = RandomPair.of(seed++, family);
      rows = new Differences(random.first(), random.second(), false);
      rows.workspace.root(random.box().lower(), random.box().upper());
      rows.optimised(null, 2);
      sides = rows.workspace.objectives.splitChoice(0).after(null);
      root = rows.workspace.snapshot(null);
      clipped = sides.isEmpty() ? sides : clipped(rows, random.box(), root, sides.get(0));
    } while (random.box().size() < 25 || clipped.isEmpty());
    double[] lower = random.box().lower();
    double[] upper = random.box().upper();
    double[] halved = upper.clone();
    halved[0] = 0.5 * (lower[0] + upper[0]);
    Plan.Forced forced = new Plan.Forced(1 << 24, Screening.Rest.LOOSE);
    Differences forward = new Differences(random.first(), random.second(), false, forced);
    Differences few = PackedRowsTest.kinkedPair();
    double[] corner = {-1, -1, -1};
    double[] half = {0, 1, 1};
    few.workspace.root(corner, new double[] {1, 1, 1});
    Snapshot fewRoot = few.workspace.snapshot(null);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int clean = 0;
    for (int round = 0; round < PATIENCE && clean < CLEAN; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      bound(rows, rows.workspace.root(lower, upper), null);
      bound(rows, rows.workspace.child(lower, halved, root, null, 0), null);
      bound(few, few.workspace.child(corner, half, fewRoot, null, 0), null);
      bound(forward, forward.workspace.root(lower, upper), null);
      Split side = (round % 4 < 2 ? sides : clipped).get(round % 2);
      bound(rows, rows.workspace.child(lower, upper, root, side, side.nextStage()), side);
      clean = threads.getCurrentThreadAllocatedBytes() == before ? clean + 1 : 0;
    }
    assertEquals(CLEAN, clean);
  }

  /** The sides of a second split, within a clip. */
  private static List<Split> clipped(Differences rows, Box box, Snapshot root, Split first) {
    if (rows.workspace.child(box.lower(), box.upper(), root, first, 0) != Pass.LINEARIZED) {
      return List.of();
    }
    double bound = rows.optimised(first, 2)[0];
    Clip clip = rows.workspace.objectives.clip(0, bound);
    return clip == null ? List.of() : rows.workspace.objectives.splitChoice(0).after(first, clip);
  }

  private static void bound(Differences rows, Pass pass, Split splits) {
    if (pass == Pass.LINEARIZED) {
      rows.cheap();
      rows.optimised(splits, 2);
      rows.workspace.objectives.splitChoice(0);
    }
  }
}
