package org.hexagondiff.relax;

import org.hexagondiff.kernel.linearize.LineArrays;

/**
 * For each slot, a line below and a line above {@code f} over its range, and the least and most
 * that {@code f} is there. All hold in exact arithmetic. Arrays are padded to whole vectors.
 */
public final class Lines extends LineArrays {
  public Lines(int slots) {
    super(slots);
  }
}
