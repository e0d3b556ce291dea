package org.hexagondiff.relax;

import org.hexagondiff.activation.curve.Curve;
import org.hexagondiff.activation.curve.Sigmoid;
import org.hexagondiff.activation.curve.Tanh;
import org.hexagondiff.activation.elementary.Arc;
import org.hexagondiff.activation.elementary.Stepped;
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
    if (activation instanceof Tanh tanh) {
      return new SigmoidRelaxation(tanh, 1, slots);
    }
    if (activation instanceof Sigmoid sigmoid) {
      return new SigmoidRelaxation(sigmoid, 0.5, slots);
    }
    if (activation instanceof Arc arc) {
      return new ArcRelaxation(arc, slots);
    }
    if (activation instanceof Curve curve) {
      return new CurveRelaxation(curve, slots);
    }
    if (activation instanceof Stepped stepped) {
      return new SteppedRelaxation(stepped, slots);
    }
    throw new Refusal("the activation " + activation.name() + " has no relaxation");
  }
}
