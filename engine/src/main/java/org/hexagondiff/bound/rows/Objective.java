package org.hexagondiff.bound.rows;

import java.util.List;

/**
 * A form to bound from above, over those inputs where none of {@code sides} is negative.
 *
 * @param hint the multiplier that the first side starts with, and has in the cheap pass
 */
public record Objective(Form lead, List<Form> sides, double hint) {
  /** More would not fit the allowance for rounding, and rarely help. */
  public static final int MAX_SIDES = 64;

  public Objective {
    if (sides.size() > MAX_SIDES || !(hint >= 0)) {
      throw new IllegalArgumentException("too many sides, or a negative multiplier");
    }
  }

  public Objective(Form lead) {
    this(lead, List.of(), 0);
  }
}
