package org.hexagondiff.search;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;

/** What one evaluation with a gradient costs, on the clock of the prover's work. */
final class EvaluationWork implements Layer.Visitor<Double> {
  /** It uses each weight twice, and far less efficiently than a block of rows does. */
  private static final int PER_WEIGHT = 6;

  private static final double WEIGHTS_PER_NEURON = 8;

  private EvaluationWork() {}

  static double of(Graph graph) {
    EvaluationWork count = new EvaluationWork();
    double weights = 0;
    for (Node node : graph.nodes()) {
      weights += WEIGHTS_PER_NEURON * node.layer().size() + node.layer().accept(count);
    }
    return PER_WEIGHT * weights;
  }

  @Override
  public Double dense(Layer.Dense layer) {
    return (double) layer.weights().length;
  }

  @Override
  public Double convolution(Layer.Convolution layer) {
    return (double) layer.weights().length * layer.window().outputPositions();
  }

  @Override
  public Double product(Layer.Product layer) {
    return 0.0;
  }

  @Override
  public Double input(Layer.Input layer) {
    return 0.0;
  }

  @Override
  public Double sparse(Layer.Sparse layer) {
    return 0.0;
  }

  @Override
  public Double sum(Layer.Sum layer) {
    return 0.0;
  }

  @Override
  public Double nonlinear(Layer.Nonlinear layer) {
    return 0.0;
  }

  @Override
  public Double quantize(Layer.Quantize layer) {
    return 0.0;
  }

  @Override
  public Double half(Layer.Half layer) {
    return 0.0;
  }

  @Override
  public Double softmax(Layer.Softmax layer) {
    return 0.0;
  }
}
