package org.hexagondiff.lowering.litert;

import java.util.function.Function;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.lowering.Recurrence;
import org.hexagondiff.lowering.RecurrentCell.State;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A step of the LSTM with 8-bit inputs and outputs, and 16-bit gates and memory. */
public final class IntegerLstm implements Recurrence.Step {
  private static final Codes GATE = new Codes(ElementType.INT16, 0x1p-12f, 0);
  private static final Codes FRACTION = new Codes(ElementType.INT16, 0x1p-15f, 0);

  /**
   * The weights of all gates, in the order input, output, forget and candidate.
   *
   * @param numbers with a row for each gate's neuron
   * @param scales one for each row
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Weights(Constant numbers, float[] scales, @Nullable Constant bias) {}

  private final IntegerNode at;
  private final NodeBuilder node;
  private final boolean micro;
  private final int size;
  private final Codes cell;
  private final double cellLimit;
  private final Function<Value, Value> fromInput;
  private final Function<Value, Value> fromState;
  private final Function<Value, Value> logistic;
  private final Function<Value, Value> candidate;
  private final Function<Value, Value> recalled;

  /** Its output is coded as its hidden state. A clip of 0 stands for none. */
  public IntegerLstm(
      IntegerNode at, Codes in, Weights input, Weights state, Codes cell, float clip) {
    this.at = at;
    this.cell = cell;
    node = at.node();
    micro = at.backend() == Backend.MICRO;
    size = input.scales.length / 4;
    int power = Math.getExponent(cell.scale());
    if (cell.scale() != Math.scalb(1f, power) || power < -15 || power > -9) {
      throw new Refusal(
          "its memory's scale " + cell.scale() + " is no power of two from 2^-15 to 2^-9");
    }
    double clipLevel = Math.floor(Math.min(Short.MAX_VALUE, clip / cell.scale()));
    if (clip > 0 && clipLevel == 0) {
      throw new Refusal("its cell_clip is less than one step of its memory");
    }
    cellLimit = clipLevel * cell.scale();
    if (at.backend() == Backend.LITERT) {
      at.depart(Backend.MICRO);
    }
    fromInput = layer(in, input, GATE);
    // LiteRT saturates this part only after it has added the other.
    fromState =
        layer(at.out(), state, micro ? GATE : new Codes(ElementType.INT32, GATE.scale(), 0));
    logistic = curve(IntegerCurves.LOGISTIC, GATE);
    candidate = curve(IntegerCurves.TANH, GATE);
    recalled = curve(IntegerCurves.TANH, cell);
  }

  private Function<Value, Value> layer(Codes in, Weights weights, Codes out) {
    Accumulation sums =
        new Accumulation(at.giving(out), in, weights.numbers, weights.scales, weights.bias);
    Rule rule =
        sums.rule(1, c -> sums.twice(c, in.scale() * weights.scales[c] / out.scale()), false);
    Constant columns = (Constant) node.transposed(weights.numbers, 1, 0);
    Constant bias = sums.realBias();
    return x -> sums.apply(rule, MatrixProducts.rowsTimes(node, x, columns, bias), 1);
  }

  private Function<Value, Value> curve(IntegerCurves curve, Codes in) {
    IntegerNode part = at.giving(FRACTION);
    int shift = Math.getExponent(in.scale()) + 12;
    Rule rule =
        curve
            .table(part, in)
            .of(
                level ->
                    micro
                        ? curve.interpolated(
                            shift < 0
                                ? FixedPoint.shiftedUp(3 * level, -shift)
                                : 3 * level << shift)
                        : curve.fixed(FixedPoint.SHORT, level, 3 + shift));
    return x -> curve.apply(part, rule, new Coded(x, in));
  }

  @Override
  public State next(Value x, State before) {
    Value sums = fromInput.apply(x);
    if (before.hidden() != null) {
      sums = saturated(node.plus(sums, fromState.apply(before.hidden())), GATE);
    }
    Value gates = logistic.apply(node.slice(sums, 1, 0, 3 * size));
    Value taken = candidate.apply(node.slice(sums, 1, 3 * size, size));
    Value memory = product(cell, gate(gates, 0), new Coded(taken, FRACTION));
    if (before.memory() != null) {
      Value kept = product(cell, gate(gates, 2), new Coded(before.memory(), cell));
      memory = node.plus(memory, kept);
    }
    memory =
        cellLimit > 0
            ? Extremum.clipped(node, node.real(memory), -cellLimit, cellLimit)
            : saturated(memory, cell);
    return new State(
        product(at.out(), gate(gates, 1), new Coded(recalled.apply(memory), FRACTION)), memory);
  }

  private Coded gate(Value gates, int index) {
    return new Coded(node.slice(gates, 1, index * size, size), FRACTION);
  }

  private Value saturated(Value x, Codes codes) {
    double step = codes.scale();
    return Extremum.clipped(node, node.real(x), Short.MIN_VALUE * step, Short.MAX_VALUE * step);
  }

  private Value product(Codes out, Coded a, Coded b) {
    IntegerArithmetic product = new IntegerArithmetic(at.giving(out), a, b);
    double factor = product.realFactor();
    Rescaling rescaling =
        micro
            ? product.twice(factor)
            : out.isWide()
                ? new Rescaling.Shift(-Math.getExponent(factor))
                : product.twice((float) factor);
    return product.product(product.productRule(rescaling, false));
  }
}
