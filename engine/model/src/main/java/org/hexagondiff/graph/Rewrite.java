package org.hexagondiff.graph;

/**
 * Merges a neighbouring step into a layer's weights. Where that cannot be done the result is the
 * layer itself, and both steps stay.
 */
abstract class Rewrite implements Layer.Visitor<Layer> {
  @Override
  public final Layer input(Layer.Input layer) {
    return layer;
  }

  @Override
  public final Layer sum(Layer.Sum layer) {
    return layer;
  }

  @Override
  public final Layer nonlinear(Layer.Nonlinear layer) {
    return layer;
  }

  @Override
  public final Layer quantize(Layer.Quantize layer) {
    return layer;
  }

  @Override
  public final Layer half(Layer.Half layer) {
    return layer;
  }

  @Override
  public final Layer product(Layer.Product layer) {
    return layer;
  }

  @Override
  public final Layer softmax(Layer.Softmax layer) {
    return layer;
  }
}
