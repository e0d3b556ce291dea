package org.hexagondiff.relax;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.kernel.Width;

/** Finds the relaxation of an activation. */
public final class Relaxations {
  private Relaxations() {}

  /** A new relaxation, for one thread, of a layer of so many slots. */
  public static Relaxation of(Activation activation, int slots) {
    return of(activation, slots, Width.VECTOR);
  }

  /** The same on chosen kernels. Those of the Vector API need {@link Width#VECTOR}. */
  public static Relaxation of(Activation activation, int slots, boolean vector) {
    if (activation instanceof Rectifier rectifier) {
      return new RectifierRelaxation(rectifier.leak(), slots, vector);
    }
    if (activation instanceof Curve curve) {
      return curve.relaxation(slots, vector);
    }
    throw new Refusal("the activation " + activation.name() + " has no relaxation");
  }
}
