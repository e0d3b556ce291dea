package org.hexagondiff.bound;

/** Plans that take the forward pass however small the pair is. */
public final class ForcedPlans {
  private ForcedPlans() {}

  /** One of the ways to go on after the forward pass, each in turn as the number rises. */
  public static Plan forward(Plan plan, int way) {
    return new Plan(plan, ForwardPassTest.WAYS.get(way % ForwardPassTest.WAYS.size()));
  }
}
