package org.hexagondiff.bound.op;

import org.hexagondiff.graph.Layer;

/** Makes the operator for the layer of one tensor. */
record Operators(int tensor, Layout layout)
    implements Layer.Visitor<Operator>, Layer.Affine.Kinds<Operator> {
  @Override
  public Operator affine(Layer.Affine layer) {
    return layer.acceptKind(this);
  }

  @Override
  public Operator input(Layer.Input layer) {
    return new InputOperator(tensor, layer);
  }

  @Override
  public Operator dense(Layer.Dense layer) {
    return new DenseOperator(tensor, layer, layout);
  }

  @Override
  public Operator convolution(Layer.Convolution layer) {
    return new ConvolutionOperator(tensor, layer, layout);
  }

  @Override
  public Operator sparse(Layer.Sparse layer) {
    return new SparseOperator(tensor, layer, layout);
  }

  @Override
  public Operator sum(Layer.Sum layer) {
    return new SumOperator(tensor, layer, layout);
  }

  @Override
  public Operator nonlinear(Layer.Nonlinear layer) {
    return new ActivationOperator(tensor, layer, layout);
  }

  @Override
  public Operator quantize(Layer.Quantize layer) {
    return new QuantizeOperator(tensor, layer, layout);
  }

  @Override
  public Operator half(Layer.Half layer) {
    return new HalfOperator(tensor, layer, layout);
  }

  @Override
  public Operator product(Layer.Product layer) {
    return new ProductOperator(tensor, layer, layout);
  }

  @Override
  public Operator softmax(Layer.Softmax layer) {
    return new SoftmaxOperator(tensor, layer, layout);
  }
}
