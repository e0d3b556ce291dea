package org.hexagondiff.eval;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.Window;

/** Makes the evaluator of a tensor other than the input. */
record LayerEvaluators(Graph graph, int tensor, Scratch scratch)
    implements Layer.Visitor<LayerEvaluator>, Layer.Affine.Kinds<LayerEvaluator> {
  /** A dense layer with more weights runs as a convolution, which needs no doubles of them. */
  private static final int MOST_DOUBLES = 1 << 20;

  static LayerEvaluator of(Graph graph, int tensor, Scratch scratch) {
    return graph.layer(tensor).accept(new LayerEvaluators(graph, tensor, scratch));
  }

  private boolean exactWeights() {
    return graph.nodes().get(tensor).derivation().isEmpty();
  }

  @Override
  public LayerEvaluator input(Layer.Input layer) {
    throw new IllegalArgumentException("tensor " + tensor + " is a second input");
  }

  @Override
  public LayerEvaluator affine(Layer.Affine layer) {
    return layer.acceptKind(this);
  }

  @Override
  public LayerEvaluator dense(Layer.Dense layer) {
    if (layer.numbers().areCompact() && layer.terms() > MOST_DOUBLES) {
      Window.Axis point = Window.Axis.pointwise(1);
      Window window = new Window(layer.inputSize(), layer.size(), 1, point, point);
      return convolution(
          new Layer.Convolution(layer.input(), window, layer.numbers(), layer.bias()));
    }
    boolean afterRelu = NonlinearEvaluator.isRelu(graph.layer(layer.input()));
    return new DenseEvaluator(layer, exactWeights(), afterRelu);
  }

  @Override
  public LayerEvaluator convolution(Layer.Convolution layer) {
    return ChannelEvaluator.takes(layer.window())
        ? new ChannelEvaluator(layer, exactWeights())
        : new ConvolutionEvaluator(layer, exactWeights(), scratch);
  }

  @Override
  public LayerEvaluator sparse(Layer.Sparse layer) {
    return new SparseEvaluator(layer, exactWeights());
  }

  @Override
  public LayerEvaluator sum(Layer.Sum layer) {
    return new SumEvaluator(layer);
  }

  @Override
  public LayerEvaluator nonlinear(Layer.Nonlinear layer) {
    return new NonlinearEvaluator(layer);
  }

  @Override
  public LayerEvaluator quantize(Layer.Quantize layer) {
    if (layer.rule() instanceof RoundingRule.OfCodes rule) {
      return new KernelEvaluator(graph, layer, rule);
    }
    return layer.rule() instanceof RoundingRule.OfFloat rule
        ? new FloatRuleEvaluator(layer, rule.level())
        : new QuantizeEvaluator(layer);
  }

  @Override
  public LayerEvaluator half(Layer.Half layer) {
    return new HalfEvaluator(layer);
  }

  @Override
  public LayerEvaluator product(Layer.Product layer) {
    return new ProductEvaluator(layer);
  }

  @Override
  public LayerEvaluator softmax(Layer.Softmax layer) {
    return new SoftmaxEvaluator(layer, tensor);
  }
}
