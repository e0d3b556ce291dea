package org.hexagondiff.onnx.operator.linear;

import java.util.Set;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A matrix product with a constant on either side. */
public final class MatMul implements Operator {
  @Override
  public Value lower(NodeCall call) {
    return product(call, call.value(0), call.value(1));
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.size() > 1 ? "of two computed tensors, as in attention" : null;
  }

  public static Value product(NodeCall call, Value left, Value right) {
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
      result = rowsTimes(call, x, weights.reshaped(inner, columns), Constant.scalar(0));
      result = result.reshaped(Shapes.with(first, rank - 1, columns));
    } else if (a instanceof Constant weights && a.size() == rows * inner) {
      int stack = b.size() / (inner * columns);
      Value x = call.transposed(b.reshaped(stack, inner, columns), 0, 2, 1);
      Constant flipped = (Constant) call.transposed(weights.reshaped(rows, inner), 1, 0);
      result = rowsTimes(call, x.reshaped(stack * columns, inner), flipped, Constant.scalar(0));
      result = call.transposed(result.reshaped(stack, columns, rows), 0, 2, 1);
      result = result.reshaped(Shapes.with(second, rank - 2, rows));
    } else {
      throw new Refusal("one factor must be a single constant matrix");
    }
    boolean[] added = new boolean[rank];
    added[rank - 2] = left.rank() == 1;
    added[rank - 1] = right.rank() == 1;
    return result.reshaped(Shapes.without(result.shape(), added));
  }

  /** Multiplies each row of a matrix by the weights, and adds a bias that is the same for all. */
  static Value rowsTimes(NodeCall call, Value matrix, Constant weights, Constant bias) {
    int rows = matrix.shape()[0];
    int inner = weights.shape()[0];
    int columns = weights.shape()[1];
    Constant shifts = bias.broadcast(call.budget, new int[] {1, columns});
    String recipe = Constant.recipe(weights, shifts);
    if (rows == 1) {
      Computed x = call.real(matrix);
      Layer dense = new Layer.Dense(x.tensor(), weights.values(), shifts.values());
      return x.next(call.graph.add(call.name, dense, recipe)).reshaped(1, columns);
    }
    // Rows that share their weights are the positions of a one-by-one convolution.
    Computed x = call.real(call.transposed(matrix, 1, 0));
    Window window =
        new Window(inner, columns, 1, Sliding.POINT, new Window.Axis(rows, rows, 1, 1, 1, 0));
    Shapes.dimension((long) rows * columns);
    Layer layer = new Layer.Convolution(x.tensor(), window, weights.values(), shifts.values());
    Computed y = x.next(call.graph.add(call.name, layer, recipe));
    return call.transposed(y.reshaped(columns, rows), 1, 0);
  }
}
