package org.hexagondiff.lowering.litert;

import org.hexagondiff.tensor.Value;

/** A quantised tensor, as the numbers that its codes stand for. */
public record Coded(Value numbers, Codes codes) {
  public float scale() {
    return codes.scale();
  }
}
