package org.hexagondiff.onnx.operator.arithmetic;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * The elementwise product of two computed tensors. A factor that is broadcast is not copied: the
 * axes that only one factor has become the rows or columns of a product of vectors.
 */
final class Broadcasting {
  private Broadcasting() {}

  static Computed product(NodeCall call, Computed a, Computed b) {
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    int[] first = Shapes.raised(a.shape(), shape.length);
    int[] second = Shapes.raised(b.shape(), shape.length);
    if (a.tensor() == b.tensor() && Arrays.equals(first, second)) {
      return call.activated(a.reshaped(shape), Activations.SQUARE);
    }
    // One order for a * b and b * a, so that the two pair.
    GraphBuilder graph = call.graph;
    if (a.size() == b.size() ? rank(graph, a) > rank(graph, b) : a.size() < b.size()) {
      return product(call, b, a);
    }
    int[] order = new int[shape.length];
    int[] sizes = {1, 1, 1};
    int filled = 0;
    for (int role = 0; role < sizes.length; role++) {
      for (int axis = 0; axis < shape.length; axis++) {
        if (role == (first[axis] == second[axis] ? 0 : second[axis] == 1 ? 1 : 2)) {
          order[filled++] = axis;
          sizes[role] *= shape[axis];
        }
      }
    }
    Shapes.size(shape);
    int left = call.real(call.transposed(a.reshaped(first), order)).tensor();
    int right = call.real(call.transposed(b.reshaped(second), order)).tensor();
    double limit =
        sizes[2] == 1 ? Powers.limit(graph, left, right, sizes[1]) : Double.POSITIVE_INFINITY;
    Layer layer = new Layer.Product(left, right, sizes[0], sizes[1], 1, sizes[2], limit);
    Value product = a.next(graph.add(call.name, layer)).reshaped(Shapes.permuted(shape, order));
    return call.real(call.transposed(product, Shapes.inverse(order)));
  }

  /** A factor that an activation computes comes second. Otherwise the model's order stands. */
  private static int rank(GraphBuilder graph, Computed x) {
    return graph.layer(graph.source(x.tensor())) instanceof Layer.Nonlinear ? 1 : 0;
  }
}
