package org.hexagondiff.graph;

import org.jspecify.annotations.Nullable;

/**
 * Quantised weights as they are stored: a byte each, with a step and a zero for each channel. Their
 * products are exact in doubles.
 *
 * @param run how many neighbours are in one channel, after which the channels take turns
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Codes(byte[] bytes, double[] steps, double[] zeros, int run) {
  double at(int index) {
    int channel = steps.length == 1 ? 0 : (run == 1 ? index : index / run) % steps.length;
    return (bytes[index] - zeros[channel]) * steps[channel] + 0.0;
  }

  /** See {@link Numbers#reversed}. Null unless the channels run along the first or last axis. */
  @Nullable Codes reversed(MemoryBudget budget, int outer, int middle, int inner) {
    boolean first = steps.length == outer && run == middle * inner;
    if (!first && steps.length > 1 && !(steps.length == inner && run == 1)) {
      return null;
    }
    budget.spend(bytes.length);
    byte[] moved = new byte[bytes.length];
    for (int m = 0, to = 0; m < inner * middle; m++) {
      for (int o = 0, from = m % middle * inner + m / middle; o < outer; o++) {
        moved[to++] = bytes[from + o * middle * inner];
      }
    }
    return new Codes(moved, steps, zeros, first ? 1 : outer * middle);
  }
}
