package org.hexagondiff.bound.op;

import org.hexagondiff.graph.Layer;

/** A product's tangent in the subproblem at hand, with its scratch. */
final class ProductState {
  final Factor left;
  final Factor right;
  final MatrixWalk walk;

  /**
   * A remainder is the sum of {@code u * v}, over the deviations of the factors from their centres.
   * Its planes follow the sums of {@code u * radius(v)} and {@code v * radius(u)}; these are what
   * the centres make of those, and what rounding may cost, for each neuron.
   */
  final double[] leftAnchor;

  final double[] rightAnchor;
  final double[] planeError;

  /** How far each neuron of the two factors deviates from its partner, beyond their centres. */
  final double[] leftGap;

  final double[] rightGap;

  /** What splitting each neuron of the two factors may gain. */
  final double[] leftGain;

  final double[] rightGain;

  ProductState(Layer.Product layer) {
    left = new Factor(layer.left(), layer.batch() * layer.rows() * layer.inner());
    right = new Factor(layer.right(), layer.batch() * layer.inner() * layer.columns());
    walk = new MatrixWalk(layer);
    leftAnchor = new double[layer.size()];
    rightAnchor = new double[layer.size()];
    planeError = new double[layer.size()];

    leftGap = new double[left.centre.length];
    rightGap = new double[right.centre.length];
    leftGain = new double[leftGap.length];
    rightGain = new double[rightGap.length];
  }
}
