package org.hexagondiff.lowering.litert;

import org.hexagondiff.graph.Refusal;

/** Whether the default interpreter hands a node to XNNPACK, if its types and scales suit that. */
public enum Delegation {
  TAKEN,

  /** LiteRT's optimised kernel runs, as for any node whose weights or sizes are not stored. */
  LEFT,

  UNKNOWN;

  public boolean isTaken() {
    if (this == UNKNOWN) {
      throw new Refusal(
          "in a model with a loop, or with over six axes, it is not known whether XNNPACK runs it");
    }
    return this == TAKEN;
  }
}
