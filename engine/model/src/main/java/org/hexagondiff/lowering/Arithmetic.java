package org.hexagondiff.lowering;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Sums, differences, products and quotients of two tensors, with broadcasting. */
final class Arithmetic {
  private Arithmetic() {}

  static Value of(NodeBuilder node, Folding operation, Value a, Value b) {
    if (a instanceof Constant x && b instanceof Constant y) {
      Constant folded = operation.attempt(node.budget, x, y);
      if (folded != null) {
        return folded;
      }
    }
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    Constant one = Constant.scalar(1);
    Constant sign = Constant.scalar(operation == Folding.SUBTRACT ? -1 : 1);
    boolean additive = operation == Folding.ADD || operation == Folding.SUBTRACT;
    if (b instanceof Constant constant) {
      Computed x = node.real(node.broadcast(a, shape));
      return switch (operation) {
        case ADD -> node.affine(x, one, constant);
        case SUBTRACT -> node.affine(x, one, Folding.MULTIPLY.apply(node.budget, sign, constant));
        case MULTIPLY -> node.scaled(x, constant);
        default -> node.scaled(x, constant.reciprocals(node.budget));
      };
    }
    if (operation == Folding.DIVIDE) {
      return of(node, Folding.MULTIPLY, a, Powers.of(node, node.real(b), -1));
    }
    if (!additive && a instanceof Computed) {
      return product(node, node.real(a), node.real(b));
    }
    Computed y = node.real(node.broadcast(b, shape));
    if (a instanceof Constant constant) {
      return additive ? node.affine(y, sign, constant) : node.scaled(y, constant);
    }
    Computed x = node.real(node.broadcast(a, shape));
    return x.next(node.graph.sum(node.name, x.tensor(), node.scaled(y, sign).tensor()));
  }

  /**
   * A factor that is broadcast is not copied: the axes that only one factor has become the rows or
   * columns of a product of vectors.
   */
  private static Computed product(NodeBuilder node, Computed a, Computed b) {
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    int[] first = Shapes.raised(a.shape(), shape.length);
    int[] second = Shapes.raised(b.shape(), shape.length);
    if (a.tensor() == b.tensor() && Arrays.equals(first, second)) {
      return node.activated(a.reshaped(shape), Activations.SQUARE);
    }
    // One order for a * b and b * a, so that the two pair.
    GraphBuilder graph = node.graph;
    if (a.size() == b.size() ? rank(graph, a) > rank(graph, b) : a.size() < b.size()) {
      return product(node, b, a);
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
    int left = node.real(node.transposed(a.reshaped(first), order)).tensor();
    int right = node.real(node.transposed(b.reshaped(second), order)).tensor();
    double limit =
        sizes[2] == 1 ? Powers.limit(graph, left, right, sizes[1]) : Double.POSITIVE_INFINITY;
    Layer layer = new Layer.Product(left, right, sizes[0], sizes[1], 1, sizes[2], limit);
    Value product = a.next(graph.add(node.name, layer)).reshaped(Shapes.permuted(shape, order));
    return node.real(node.transposed(product, Shapes.inverse(order)));
  }

  /** A factor that an activation computes comes second. Otherwise the model's order stands. */
  private static int rank(GraphBuilder graph, Computed x) {
    return graph.layer(graph.source(x.tensor())) instanceof Layer.Nonlinear ? 1 : 0;
  }
}
