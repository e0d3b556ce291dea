package org.hexagondiff.search.attack;

import java.util.Arrays;

/** The best value of each aim, and the point that gave it. */
final class Records {
  /** Aims beyond this many share their slots, which bounds the memory. */
  private static final int SLOTS = 64;

  /** Large inputs have fewer slots, which hold about this many numbers together. */
  private static final int NUMBERS = 1 << 21;

  private final int inputs;
  private double[] values = {};
  private Best[] slots = {};

  Records(int inputs) {
    this.inputs = inputs;
  }

  void reset(int aims) {
    if (values.length != aims) {
      values = new double[aims];
      slots = new Best[Math.min(Math.min(aims, SLOTS), 1 + NUMBERS / Math.max(1, inputs))];
      for (int slot = 0; slot < slots.length; slot++) {
        slots[slot] = new Best(inputs);
      }
    }
    Arrays.fill(values, Double.NEGATIVE_INFINITY);
    for (Best slot : slots) {
      slot.clear();
    }
  }

  void offer(double[] point, double[] offered) {
    for (int aim = 0; aim < values.length; aim++) {
      if (offered[aim] > values[aim]) {
        values[aim] = offered[aim];
        slots[aim % slots.length].offer(point, offered[aim]);
      }
    }
  }

  int aims() {
    return values.length;
  }

  double value(int aim) {
    return values[aim];
  }

  /** The best point of this aim, or of a higher one that shares its slot. */
  Best best(int aim) {
    return slots[aim % slots.length];
  }
}
