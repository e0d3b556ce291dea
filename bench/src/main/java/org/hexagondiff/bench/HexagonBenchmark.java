package org.hexagondiff.bench;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Takes a block of rows with random signs through a layer of unstable pairs. */
public class HexagonBenchmark extends Defaults {
  private static final int SLOTS = 64;
  private static final int ROWS = 32;

  private final int[] onX = IntStream.range(0, SLOTS).map(slot -> slot * ROWS).toArray();
  private final int[] onY = IntStream.range(SLOTS, 2 * SLOTS).map(slot -> slot * ROWS).toArray();
  private final int[] records =
      IntStream.range(0, SLOTS).map(slot -> slot * Hexagons.RECORD).toArray();
  private final double[] constants = new double[ROWS];
  private double[] original;
  private double[] strips;
  private double[] table;

  @Setup
  public void prepare(KernelChoice kernels) {
    SplittableRandom random = new SplittableRandom(1);
    original = random.doubles(2 * SLOTS * ROWS, -1, 1).toArray();
    strips = original.clone();
    table = random.doubles(SLOTS * Hexagons.RECORD, 0, 1).toArray();
    for (int record : records) {
      table[record + Hexagons.ALPHA] = 1;
      table[record + Hexagons.MINUS_INVERSE_ALPHA] = -1;
    }
  }

  /** The step works in place, so the time includes a copy of the block. */
  @Benchmark
  public double[] step() {
    System.arraycopy(original, 0, strips, 0, strips.length);
    Kernels.hexagons().hexagons(strips, onX, onY, records, SLOTS, table, constants, ROWS);
    return constants;
  }
}
