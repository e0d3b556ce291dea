package org.hexagondiff.onnx.operator.recurrent;

import java.util.List;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.activation.Clip;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.linear.MatMul;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * One direction's weights and functions. Gates are numbered as ONNX stacks them, and every tensor
 * is one row.
 *
 * @param input the weights on the input, as inputs by gates' neurons
 * @param state the same on the hidden state
 * @param bias the input's biases, then the state's
 * @param clip the limit on a gate's input, or infinity
 */
record Gates(
    NodeCall call,
    int size,
    Constant input,
    Constant state,
    Constant bias,
    List<GateFunction> functions,
    double clip) {

  /** The sum that feeds so many gates, from the first on. A state of null is all zeros. */
  Value feed(int first, int count, Value x, @Nullable Value h) {
    return add(fromInput(first, count, x), fromState(first, count, h));
  }

  Value fromInput(int first, int count, Value x) {
    return MatMul.rowsTimes(call, x, weights(input, first, count), weights(bias, first, count));
  }

  Value fromState(int first, int count, @Nullable Value h) {
    Constant shift = weights(bias, bias.size() / (2 * size) + first, count);
    return h == null ? shift : MatMul.rowsTimes(call, h, weights(state, first, count), shift);
  }

  /** Applies one of the functions to a sum, within the clip. */
  Computed open(int function, Value sum) {
    Computed x = call.real(sum);
    return functions
        .get(function)
        .of(call, Double.isInfinite(clip) ? x : Clip.between(call, x, -clip, clip));
  }

  /** The columns of so many gates, from the first on. */
  Value part(Value matrix, int first, int count) {
    Indexing columns = new Indexing(call.budget, matrix.shape());
    return call.rearranged(matrix, columns.walk(1, first * size, 1, count * size));
  }

  private Constant weights(Constant matrix, int first, int count) {
    return (Constant) part(matrix, first, count);
  }

  Value add(Value a, @Nullable Value b) {
    return b == null ? a : Binary.of(call, Folding.ADD, a, b);
  }

  Value times(Value a, Value b) {
    return Binary.of(call, Folding.MULTIPLY, a, b);
  }

  Value complement(Value gate) {
    return call.affine(call.real(gate), Constant.scalar(-1), Constant.scalar(1));
  }
}
