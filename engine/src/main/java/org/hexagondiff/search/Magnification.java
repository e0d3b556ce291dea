package org.hexagondiff.search;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Rectifier;

/** About how much a rigorous limit on rounding grows from a network's input to its output. */
final class Magnification {
  /** Past this, the rounding at a single kink outgrows the outputs. */
  private static final double HOPELESS = 1e21;

  /** So many weights of a layer tell their mean size. */
  private static final int SAMPLED = 4093;

  private Magnification() {}

  /** Whether no region that crosses a kink is expected to be proved, however small. */
  static boolean rulesOutProofs(Graph graph) {
    return of(graph) > HOPELESS;
  }

  private static double of(Graph graph) {
    double[] growth = new double[graph.nodes().size()];
    growth[0] = 1;
    for (int t = 1; t < growth.length; t++) {
      Layer layer = graph.layer(t);
      for (int input : layer.inputs()) {
        growth[t] = Math.max(growth[t], growth[input] * factor(layer));
      }
    }
    return growth[graph.output()];
  }

  private static double factor(Layer layer) {
    if (layer instanceof Layer.Affine affine) {
      return meanSize(affine.numbers()) * affine.terms() / affine.size();
    }
    // A ReLU that is off passes nothing on, and about half of them are.
    return layer instanceof Layer.Nonlinear function && function.activation().equals(Rectifier.RELU)
        ? 0.5
        : 1;
  }

  private static double meanSize(Numbers weights) {
    int count = Math.min(SAMPLED, weights.length());
    double mean = 0;
    for (int k = 0; k < count; k++) {
      mean += Math.abs(weights.at((int) ((long) k * weights.length() / count))) / count;
    }
    return mean;
  }
}
