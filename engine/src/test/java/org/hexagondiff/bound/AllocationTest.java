package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.kernel.Hardware;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AllocationTest {
  /** Buffers grow in the first pass, and C2 may compile a kernel again after a new kind of data. */
  private static final int PATIENCE = 2000;

  @ParameterizedTest
  @EnumSource(Family.class)
  void aWarmPassAllocatesNothing(Family family) {
    Hardware.warmUpNativeWidth();
    RandomPair random = RandomPair.of(0, family);
    for (long seed = 1; random.box().size() < 25; seed++) {
      random = RandomPair.of(seed, family);
    }
    Differences rows = new Differences(random.first(), random.second(), false);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated = -1;
    for (int pass = 0; pass < PATIENCE && allocated != 0; pass++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      rows.workspace.root(random.box().lower(), random.box().upper());
      rows.cheap();
      rows.optimised(null, 2);
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertEquals(0, allocated);
  }
}
