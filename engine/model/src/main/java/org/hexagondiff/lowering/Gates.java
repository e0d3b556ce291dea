package org.hexagondiff.lowering;

import java.util.List;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * One direction's weights and functions. Gates are numbered as the cell lists them, and every
 * tensor is one row.
 *
 * @param input the weights on the input, as inputs by gates' neurons
 * @param state the same on the hidden state
 * @param bias the input's biases, then the state's
 * @param clip the limit on a gate's input, or infinity
 */
public record Gates(
    NodeBuilder node,
    int size,
    Constant input,
    Constant state,
    Constant bias,
    List<? extends Function> functions,
    double clip) {

  /** An activation of a cell. */
  public interface Function {
    Computed of(NodeBuilder node, Value x);
  }

  /** The sum that feeds so many gates, from the first on. A state of null is all zeros. */
  Value feed(int first, int count, Value x, @Nullable Value h) {
    return add(fromInput(first, count, x), fromState(first, count, h));
  }

  Value fromInput(int first, int count, Value x) {
    return MatrixProducts.rowsTimes(
        node, x, weights(input, first, count), weights(bias, first, count));
  }

  Value fromState(int first, int count, @Nullable Value h) {
    Constant shift = weights(bias, bias.size() / (2 * size) + first, count);
    return h == null
        ? shift
        : MatrixProducts.rowsTimes(node, h, weights(state, first, count), shift);
  }

  /** Applies one of the functions to a sum, within the clip. */
  Computed open(int function, Value sum) {
    Computed x = node.real(sum);
    return functions
        .get(function)
        .of(node, Double.isInfinite(clip) ? x : Extremum.clipped(node, x, -clip, clip));
  }

  /** The columns of so many gates, from the first on. */
  Value part(Value matrix, int first, int count) {
    return node.slice(matrix, 1, first * size, count * size);
  }

  private Constant weights(Constant matrix, int first, int count) {
    return (Constant) part(matrix, first, count);
  }

  Value add(Value a, @Nullable Value b) {
    return b == null ? a : node.plus(a, b);
  }

  Value complement(Value gate) {
    return node.affine(node.real(gate), -1, 1);
  }
}
