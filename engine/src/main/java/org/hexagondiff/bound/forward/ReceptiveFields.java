package org.hexagondiff.bound.forward;

import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;

/** Each tensor's terms, and how the share of the image that one neuron sees has grown by then. */
final class ReceptiveFields implements Layer.Visitor<Double> {
  final double[] terms;

  /** The first tensor whose forms would lose what the networks have in common. */
  int end;

  private final Layout layout;

  /** By axis, the growth so far, and the share of one position. */
  private final double[][] reach;

  private final double[][] grain;

  /** The matrix products on the way to each tensor. */
  private final int[] depth;

  private int tensor;

  ReceptiveFields(Layout layout) {
    this.layout = layout;
    end = layout.sizes.length;
    terms = new double[end];
    reach = new double[2][end];
    grain = new double[2][end];
    depth = new int[end];
    for (tensor = 0; tensor < terms.length; tensor++) {
      Layer layer = layout.pair.layer(tensor);
      for (int input : layer.inputs()) {
        depth[tensor] = Math.max(depth[tensor], depth[input]);
        for (int axis = 0; axis < 2; axis++) {
          reach[axis][tensor] = Math.max(reach[axis][tensor], reach[axis][input]);
          grain[axis][tensor] = Math.max(grain[axis][tensor], grain[axis][input]);
        }
      }
      terms[tensor] = layout.sizes[tensor] > 0 ? layer.accept(this) : 0;
    }
  }

  /** The share of an earlier tensor that one neuron of a later one depends on. */
  double seen(int earlier, int later) {
    double share = 1;
    for (int axis = 0; axis < 2; axis++) {
      double grown = Math.max(0, reach[axis][later] - reach[axis][earlier]);
      share *= Math.min(1, grown + (earlier == 0 ? grain[axis][later] : grain[axis][earlier]));
    }
    return share;
  }

  /** What a row from one neuron of a later tensor spends on an earlier one. */
  double rowCost(int earlier, int later) {
    return terms[earlier]
        * (depth[earlier] < depth[later]
            ? seen(earlier, later)
            : 1.0 / layout.pair.layer(earlier).size());
  }

  private void grow(int axis, double growth, double share) {
    reach[axis][tensor] += growth;
    grain[axis][tensor] = share;
  }

  @Override
  public Double input(Layer.Input layer) {
    return 0.0;
  }

  @Override
  public Double dense(Layer.Dense layer) {
    depth[tensor]++;
    grow(0, 1, 1);
    grow(1, 1, 1);
    return (double) layer.weights().length;
  }

  @Override
  public Double convolution(Layer.Convolution layer) {
    depth[tensor]++;
    for (int k = 0; k < 2; k++) {
      Window.Axis axis = k == 0 ? layer.window().rows() : layer.window().columns();
      grow(k, (axis.taps() - 1.0) / axis.input(), 1.0 / axis.output());
    }
    return (double) layer.weights().length * layer.window().outputPositions();
  }

  @Override
  public Double sparse(Layer.Sparse layer) {
    double side = Math.sqrt(Math.max(1, (double) layer.weights().length / layer.size()));
    for (int axis = 0; axis < 2; axis++) {
      grow(axis, (side - 1) * grain[axis][tensor], grain[axis][tensor]);
    }
    return (double) layer.weights().length;
  }

  @Override
  public Double sum(Layer.Sum layer) {
    return 2.0 * layer.size();
  }

  @Override
  public Double nonlinear(Layer.Nonlinear layer) {
    return (double) layer.size();
  }

  @Override
  public Double quantize(Layer.Quantize layer) {
    return (double) layer.size();
  }

  @Override
  public Double half(Layer.Half layer) {
    return (double) layer.size();
  }

  @Override
  public Double product(Layer.Product layer) {
    end = layout.twin(tensor) == null ? end : Math.min(end, tensor);
    return 2.0 * layer.size() * layer.inner();
  }

  @Override
  public Double softmax(Layer.Softmax layer) {
    end = Math.min(end, tensor);
    return (double) layer.size();
  }
}
