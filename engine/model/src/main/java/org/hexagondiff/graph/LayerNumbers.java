package org.hexagondiff.graph;

import java.util.List;

/** The arrays of numbers that a layer takes from the model. */
enum LayerNumbers implements Layer.Visitor<List<double[]>> {
  OF;

  @Override
  public List<double[]> input(Layer.Input layer) {
    return List.of();
  }

  @Override
  public List<double[]> dense(Layer.Dense layer) {
    return List.of(layer.weights(), layer.bias());
  }

  @Override
  public List<double[]> convolution(Layer.Convolution layer) {
    return List.of(layer.weights(), layer.bias());
  }

  @Override
  public List<double[]> sparse(Layer.Sparse layer) {
    return List.of(layer.weights(), layer.bias());
  }

  @Override
  public List<double[]> sum(Layer.Sum layer) {
    return List.of();
  }

  @Override
  public List<double[]> nonlinear(Layer.Nonlinear layer) {
    return List.of();
  }

  @Override
  public List<double[]> quantize(Layer.Quantize layer) {
    return List.of(layer.steps());
  }

  @Override
  public List<double[]> half(Layer.Half layer) {
    return List.of();
  }

  @Override
  public List<double[]> product(Layer.Product layer) {
    return List.of();
  }

  @Override
  public List<double[]> softmax(Layer.Softmax layer) {
    return List.of();
  }
}
