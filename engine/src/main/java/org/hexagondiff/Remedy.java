package org.hexagondiff;

/** What to try after an unknown verdict. */
public enum Remedy {
  /** Ask again with higher limits. */
  MORE_TIME("allow more time"),
  /** Ask about less, or search for the radius at which the property holds. */
  SMALLER_REGION("ask about a smaller region, or one of fewer parameters such as a shift"),
  /** Epsilon is too near the largest difference: bound that, and choose an epsilon above it. */
  MEASURE("bound the largest difference, and choose an epsilon above that bound"),
  /** The allowance for a float32 runtime's rounding is what stands in the way. */
  REAL_ARITHMETIC("ask in real arithmetic, or allow a larger difference for float32's rounding"),
  /** The answer depends on the runtime: name one, with {@link LoadOptions#withRuntime}. */
  NAME_RUNTIME("ask about one runtime alone"),
  /** Float32 breaks a proof in real numbers: say which of the two the question is about. */
  NAME_ARITHMETIC(
      "ask in float32, with a difference that allows for it, or else in real arithmetic"),
  /** The heap is too small even for a single input. */
  MORE_MEMORY("give Java a larger heap"),
  /** A node gives NaN or an infinity in the region: see {@link Result#undefined}. */
  GUARD("guard that node in the model, or ask about inputs at which it is finite");

  private final String description;

  Remedy(String description) {
    this.description = description;
  }

  /** Returns the advice as a phrase for a person. */
  public String description() {
    return description;
  }
}
