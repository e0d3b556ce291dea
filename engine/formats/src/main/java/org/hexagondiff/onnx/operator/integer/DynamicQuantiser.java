package org.hexagondiff.onnx.operator.integer;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.DynamicRounding;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/** Rounding to 256 codes whose step is set by the tensor's own range, with zero inside it. */
public enum DynamicQuantiser implements OnnxOperator {
  /** DynamicQuantizeLinear: the codes, their step and their zero point. */
  CODES,

  /** The numbers that those codes stand for. */
  NUMBERS;

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    return this == CODES ? codes(call, x) : numbers(call, x);
  }

  public static Computed numbers(NodeCall call, Computed x) {
    return DynamicRounding.SPANNING.of(call, x, 1);
  }

  /** The same as MatMulNBits rounds: each block of a row to 127 steps on either side of zero. */
  public static Computed inBlocks(NodeCall call, Computed x, int size) {
    int axis = x.rank() - 1;
    int length = x.shape()[axis];
    int block = Math.min(size, length);
    int[] visited =
        call.budget.ints((length + block - 1L) / block * block, i -> i < length ? i : -1);
    Computed padded = (Computed) call.along(x, axis, visited);
    Computed rounded = DynamicRounding.CENTRED.of(call, padded, padded.size() / block);
    return (Computed) call.slice(rounded, axis, 0, length);
  }

  /** A tensor's codes, with their step and zero point. */
  record Codes(Computed codes, Computed step, Computed zero) {
    static Codes of(NodeCall call, Computed x, Activation reciprocal) {
      Computed depth = DynamicRounding.depth(call, x, 1);
      Computed step = DynamicRounding.step(call, x, depth);
      Computed inverse = call.activated(step, reciprocal);
      Computed zero = call.rounded(DynamicRounding.inSteps(call, depth, inverse));
      Value codes = call.plus(call.rounded(DynamicRounding.inSteps(call, x, inverse)), zero);
      int saturated =
          call.scaling.clip(call.real(codes).tensor(), null, new double[] {DynamicRounding.STEPS});
      return new Codes(
          Computed.exactly(ElementType.UINT8, x.shape(), saturated),
          step,
          Computed.exactly(ElementType.UINT8, zero.shape(), zero.tensor()));
    }
  }

  /**
   * Runtimes disagree on the step of a tensor of zeros, which is outside this reciprocal's domain.
   */
  private static Computed codes(NodeCall call, Computed x) {
    Codes all = Codes.of(call, x, Activations.RECIPROCAL);
    if (call.outputCount != 3) {
      throw new Refusal("it must have three outputs");
    }
    call.addOutput(all.step);
    call.addOutput(all.zero);
    return all.codes;
  }
}
