package org.hexagondiff.lowering;

import org.hexagondiff.graph.Factors;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Matrix products, with NumPy's broadcasting. */
public final class MatrixProducts {
  private MatrixProducts() {}

  public static Value of(NodeBuilder node, Value left, Value right) {
    if (left.rank() == 0 || right.rank() == 0) {
      throw Shapes.mismatch(left.shape(), right.shape());
    }
    Value a = left.rank() == 1 ? left.reshaped(1, left.size()) : left;
    Value b = right.rank() == 1 ? right.reshaped(right.size(), 1) : right;
    int rank = Math.max(a.rank(), b.rank());
    int[] first = Shapes.raised(a.shape(), rank);
    int[] second = Shapes.raised(b.shape(), rank);
    int rows = first[rank - 2];
    int inner = first[rank - 1];
    int columns = second[rank - 1];
    if (inner != second[rank - 2] || a.size() == 0 || b.size() == 0) {
      throw Shapes.mismatch(left.shape(), right.shape());
    }
    Value result;
    if (b instanceof Constant weights && b.size() == inner * columns) {
      Value x = a.reshaped(a.size() / inner, inner);
      result = rowsTimes(node, x, weights.reshaped(inner, columns), Constant.scalar(0));
      result = result.reshaped(Shapes.with(first, rank - 1, columns));
    } else if (a instanceof Constant weights && a.size() == rows * inner) {
      int stack = b.size() / (inner * columns);
      Value x = node.transposed(b.reshaped(stack, inner, columns), 0, 2, 1);
      Constant flipped = (Constant) node.transposed(weights.reshaped(rows, inner), 1, 0);
      result = rowsTimes(node, x.reshaped(stack * columns, inner), flipped, Constant.scalar(0));
      result = node.transposed(result.reshaped(stack, columns, rows), 0, 2, 1);
      result = result.reshaped(Shapes.with(second, rank - 2, rows));
    } else {
      result = stacked(node, a.reshaped(first), b.reshaped(second));
    }
    boolean[] added = new boolean[rank];
    added[rank - 2] = left.rank() == 1;
    added[rank - 1] = right.rank() == 1;
    return result.reshaped(Shapes.without(result.shape(), added));
  }

  /** Multiplies two stacks of matrices that have the same rank. */
  private static Value stacked(NodeBuilder node, Value a, Value b) {
    int last = a.rank() - 1;
    int rows = a.shape()[last - 1];
    int inner = a.shape()[last];
    int columns = b.shape()[last];
    int[] shape =
        Shapes.broadcast(Shapes.with(a.shape(), last, 1), Shapes.with(b.shape(), last - 1, 1));
    int batch = Shapes.size(shape) / (rows * columns);
    Computed x = node.real(node.broadcast(a, Shapes.with(shape, last, inner)));
    Computed y = node.real(node.broadcast(b, Shapes.with(shape, last - 1, inner)));
    int product =
        new Factors(node.graph, node.name)
            .product(x.tensor(), y.tensor(), batch, rows, inner, columns);
    return x.next(product).reshaped(shape);
  }

  /** Multiplies each row of a matrix by the weights, and adds a bias that is the same for all. */
  public static Value rowsTimes(NodeBuilder node, Value matrix, Constant weights, Constant bias) {
    int rows = matrix.shape()[0];
    int inner = weights.shape()[0];
    int columns = weights.shape()[1];
    Constant shifts = bias.broadcast(node.budget, new int[] {1, columns});
    String derivation = Constant.derivation(weights, shifts);
    if (rows == 1) {
      Computed x = node.real(matrix);
      Layer dense = new Layer.Dense(x.tensor(), weights.numbers(), shifts.values());
      return x.next(node.graph.add(node.name, dense, derivation)).reshaped(1, columns);
    }
    // Rows that share their weights are the positions of a one-by-one convolution.
    Computed x = node.real(node.transposed(matrix, 1, 0));
    Window window =
        new Window(inner, columns, 1, Window.Axis.pointwise(1), Window.Axis.pointwise(rows));
    Shapes.dimension((long) rows * columns);
    Layer layer = new Layer.Convolution(x.tensor(), window, weights.numbers(), shifts.values());
    Computed y = x.next(node.graph.add(node.name, layer, derivation));
    return node.transposed(y.reshaped(columns, rows), 1, 0);
  }

  /** {@code alpha * a * b + c}, for two matrices. */
  public static Value general(NodeBuilder node, double alpha, Value a, Value b, Value c) {
    if (a.shape()[1] != b.shape()[0] || a.size() == 0 || b.size() == 0) {
      throw Shapes.mismatch(a.shape(), b.shape());
    }
    Shapes.requireBroadcast(c.shape(), new int[] {a.shape()[0], b.shape()[1]});
    if (b instanceof Constant weights
        && c instanceof Constant bias
        && Shapes.raised(c.shape(), 2)[0] == 1) {
      return rowsTimes(node, a, (Constant) scaled(node, weights, alpha), bias);
    }
    return node.plus(scaled(node, of(node, a, b), alpha), c);
  }

  /** The factor is applied inside the operator, so it adds no float16 rounding of its own. */
  public static Value scaled(NodeBuilder node, Value value, double factor) {
    if (factor == 1) {
      return value;
    }
    if (value instanceof Constant constant) {
      Constant real = constant.typed(ElementType.FLOAT64);
      return Folding.MULTIPLY.apply(node.budget, real, Constant.scalar(factor));
    }
    return node.scaled(node.real(value), Constant.scalar(factor));
  }
}
