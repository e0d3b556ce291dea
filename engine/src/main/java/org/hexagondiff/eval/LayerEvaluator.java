package org.hexagondiff.eval;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;

/**
 * Everything that is computed of one layer at one point. Arrays of arrays are indexed by tensor.
 * For one thread.
 */
interface LayerEvaluator {
  /** Writes the layer's values, in doubles. */
  void forward(double[][] values, double[] out);

  /** Adds the gradient that {@code out}, the layer's own, induces on the tensors that it reads. */
  void backward(double[][] values, double[] out, double[][] gradients, double softness);

  /** Encloses a neuron's real value, charging only the roundings that happen. */
  void enclose(Enclosure[] tensors, Enclosure out, int neuron);

  /** Encloses all its neurons. Whatever depends on an overflow is not finite. */
  default Enclosure encloseAll(Enclosure[] tensors, int size) {
    Enclosure out = new Enclosure(size);
    for (int j = 0; j < size; j++) {
      enclose(tensors, out, j);
      if (!out.isFinite(j)) {
        out.errors()[j] = Double.NaN;
      }
    }
    return out;
  }

  /** Limits on what {@link #forward} has just written, where the layer knows cheap ones. */
  default Drift drift(double[][] values, Drift[] drifts) {
    return Drift.UNKNOWN;
  }

  /** Writes what a float32 runtime might compute, before the last rounding to float32. */
  void imitate(double[][] values, Float32Run run, double[] out);

  /** Whether the layer has steps. */
  boolean jumps();

  /** The evaluator of a tensor other than the input. */
  static LayerEvaluator of(Graph graph, int tensor) {
    boolean exactWeights = graph.nodes().get(tensor).recipe().isEmpty();
    return graph
        .layer(tensor)
        .accept(
            new Layer.Visitor<>() {
              @Override
              public LayerEvaluator input(Layer.Input layer) {
                throw new IllegalArgumentException("tensor " + tensor + " is a second input");
              }

              @Override
              public LayerEvaluator dense(Layer.Dense layer) {
                boolean afterRelu = NonlinearEvaluator.isRelu(graph.layer(layer.input()));
                return new DenseEvaluator(layer, exactWeights, afterRelu);
              }

              @Override
              public LayerEvaluator convolution(Layer.Convolution layer) {
                return new ConvolutionEvaluator(layer, exactWeights);
              }

              @Override
              public LayerEvaluator sparse(Layer.Sparse layer) {
                return new SparseEvaluator(layer, exactWeights);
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
                return new QuantizeEvaluator(layer);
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
            });
  }
}
