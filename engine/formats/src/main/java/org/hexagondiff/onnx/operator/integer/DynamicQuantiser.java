package org.hexagondiff.onnx.operator.integer;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Factors;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Rounding to 256 codes whose step is set by the tensor's own range, with zero inside it. */
public enum DynamicQuantiser implements OnnxOperator {
  /** DynamicQuantizeLinear: the codes, their step and their zero point. */
  CODES,

  /** The numbers that those codes stand for. */
  NUMBERS;

  private static final int STEPS = 255;

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    return this == CODES ? codes(call, x) : numbers(call, x);
  }

  /**
   * Adds {@code x + step * (round(t) - t)} with {@code t = x / step}, so that x keeps its partner
   * and the rest is at most half a step. Saturation only ever decides a tie, and a bound covers
   * both sides of one.
   */
  public static Computed numbers(NodeCall call, Computed x) {
    Computed step = step(call, x, largest(call, call.scaled(x, Constant.scalar(-1))));
    return rounded(call, x, step);
  }

  /** The same as MatMulNBits rounds: each block of a row to 127 steps on either side of zero. */
  public static Computed inBlocks(NodeCall call, Computed x, int size) {
    int axis = x.rank() - 1;
    int length = x.shape()[axis];
    int block = Math.min(size, length);
    int[] visited =
        call.budget.ints((length + block - 1L) / block * block, i -> i < length ? i : -1);
    Computed padded = (Computed) call.along(x, axis, visited);
    int[] starts = call.budget.ints(padded.size() / block + 1, b -> b * block);
    int sizes = call.activated(padded, Rectifier.ABS).tensor();
    int largest = call.groups.max(sizes, starts, Shapes.range(padded.size()));
    Constant share = Folding.DIVIDE.apply(call.budget, Constant.scalar(1), Constant.scalar(127));
    Computed steps = call.scaled(x.next(largest).reshaped(starts.length - 1), share);
    return (Computed) call.slice(rounded(call, padded, steps), axis, 0, length);
  }

  /** Each step serves an equal run of neurons. */
  private static Computed rounded(NodeCall call, Computed x, Computed steps) {
    Computed t = inSteps(call, x, call.activated(steps, Activations.INVERSE_STEP));
    // The shifts cancel. They size the float32 allowance for the zero point that a runtime adds.
    Computed up = call.affine(call.rounded(t), 1, STEPS);
    Computed down = call.affine(t, -1, -STEPS);
    int rest = call.graph.sum(call.name, up.tensor(), down.tensor());
    int run = x.size() / steps.size();
    int noise =
        new Factors(call.graph, call.name).product(rest, steps.tensor(), steps.size(), run, 1, 1);
    return x.next(call.graph.sum(call.name, x.tensor(), noise));
  }

  /** A tensor's codes, with their step and zero point. */
  record Codes(Computed codes, Computed step, Computed zero) {
    static Codes of(NodeCall call, Computed x, Activation reciprocal) {
      Computed depth = largest(call, call.scaled(x, Constant.scalar(-1)));
      Computed step = DynamicQuantiser.step(call, x, depth);
      Computed inverse = call.activated(step, reciprocal);
      Computed zero = call.rounded(inSteps(call, depth, inverse));
      Value codes = call.plus(call.rounded(inSteps(call, x, inverse)), zero);
      int saturated = call.scaling.clip(call.real(codes).tensor(), null, new double[] {STEPS});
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

  private static Computed step(NodeCall call, Computed x, Computed depth) {
    Computed range = call.real(call.plus(largest(call, x), depth));
    return call.scaled(
        range, Folding.DIVIDE.apply(call.budget, Constant.scalar(1), Constant.scalar(STEPS)));
  }

  /** The largest of a tensor's values and zero. */
  private static Computed largest(NodeCall call, Computed x) {
    int[] all = {0, x.size()};
    int largest = call.groups.max(x.tensor(), all, Shapes.range(x.size()));
    return call.activated(x.next(largest).reshaped(), Rectifier.RELU);
  }

  private static Computed inSteps(NodeCall call, Computed x, Computed inverse) {
    int runs = inverse.size();
    Layer quotient =
        new Layer.Product(x.tensor(), inverse.tensor(), runs, x.size() / runs, 1, 1, STEPS + 1);
    return x.next(call.graph.add(call.name, quotient));
  }
}
