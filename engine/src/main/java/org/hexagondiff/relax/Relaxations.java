package org.hexagondiff.relax;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;

/** Finds the relaxation of an activation. */
public final class Relaxations {
  private Relaxations() {}

  /** A new relaxation, for one thread, of a layer of so many slots. */
  public static Relaxation of(Activation activation, int slots) {
    if (activation instanceof Rectifier rectifier) {
      return new RectifierRelaxation(rectifier.leak(), slots);
    }
    if (activation instanceof Curve curve) {
      return curve.relaxation(slots);
    }
    throw new Refusal("the activation " + activation.name() + " has no relaxation");
  }
}
