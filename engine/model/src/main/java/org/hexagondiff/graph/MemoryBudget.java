package org.hexagondiff.graph;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;

/**
 * The memory that building one graph may allocate. It is spent before each allocation, so a small
 * description of something huge is refused instead of filling the heap.
 */
public final class MemoryBudget {
  /** Reading may stop after each so many bytes, so a small model is always read to its end. */
  private static final long POLLED = 1 << 24;

  private long granted;
  private long spent;

  public MemoryBudget(long bytes) {
    granted = bytes;
  }

  public void grant(long bytes) {
    granted += bytes;
  }

  /** Frees all that was granted for another graph. */
  public void restart() {
    spent = 0;
  }

  public void spend(long bytes) {
    if (bytes > granted - spent) {
      throw new Refusal(
          "the model unfolds to more than "
              + (granted >> 20)
              + " MiB, the limit for its size and this heap");
    }
    if ((spent + bytes) / POLLED > spent / POLLED) {
      Stopping.check();
    }
    spent += bytes;
  }

  public double[] doubles(long length) {
    return new double[afford(length, Double.BYTES)];
  }

  public double[] doubles(long length, IntToDoubleFunction element) {
    double[] array = doubles(length);
    Arrays.setAll(array, element);
    return array;
  }

  public int[] ints(long length, IntUnaryOperator element) {
    int[] array = ints(length);
    Arrays.setAll(array, element);
    return array;
  }

  public float[] floats(long length) {
    return new float[afford(length, Float.BYTES)];
  }

  public int[] ints(long length) {
    return new int[afford(length, Integer.BYTES)];
  }

  private int afford(long length, int bytesEach) {
    spend(length < Integer.MAX_VALUE / 2 ? length * bytesEach : Long.MAX_VALUE);
    return (int) length;
  }
}
