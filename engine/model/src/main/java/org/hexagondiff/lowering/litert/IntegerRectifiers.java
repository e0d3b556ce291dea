package org.hexagondiff.lowering.litert;

import java.util.function.LongUnaryOperator;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.lowering.litert.Rescaling.Twice;
import org.hexagondiff.tensor.Value;

/** The ReLU and its kin, of a quantised tensor. */
public final class IntegerRectifiers {
  private IntegerRectifiers() {}

  public static Value clamped(IntegerNode at, Coded x, Clamp clamp) {
    at.requireType(x);
    Codes in = x.codes();
    Table table = new Table(at, in, real -> Math.max(clamp.lower, Math.min(clamp.upper, real)));
    Twice rescaling = Twice.near((double) (in.scale() / at.out().scale())).taking(in.reach());
    Rule rule =
        at.choose(
            backend ->
                // Micro's RELU6 passes codes on, whatever scale the output has.
                backend == Backend.MICRO && clamp == Clamp.RELU6
                    ? table.of(level -> within(level, clamp, in) + in.zero() - at.out().zero())
                    : table.of(level -> within(rescaling.of(level), clamp, at.out())));
    return at.apply(rule, clamp.of(at.node(), x.numbers()), new Counted(x));
  }

  private static long within(long level, Clamp clamp, Codes codes) {
    return Math.max(
        Clamp.level(clamp.lower, codes, false),
        Math.min(Clamp.level(clamp.upper, codes, false), level));
  }

  public static Value leaky(IntegerNode at, Coded x, float slope) {
    at.requireType(x);
    Activation activation = new Rectifier(slope + 0.0);
    Table table = new Table(at, x.codes(), activation::value);
    return apply(at, at.choose(backend -> leaky(table, backend, slope)), x, activation);
  }

  private static Rule leaky(Table table, Backend backend, float slope) {
    Codes in = table.in();
    Codes out = table.at().out();
    float above = in.scale() / out.scale();
    float below = above * slope;
    boolean delegated =
        IntegerConversion.fitsByte(above)
            && IntegerConversion.fitsByte(Math.abs(below))
            && below >= -127.99609375f
            && table.at().delegates(backend);
    if (delegated) {
      return table.of(level -> IntegerConversion.inBytes(level < 0 ? below : above).of(level));
    }
    Twice right = Twice.near((double) above).taking(in.reach());
    Twice left = Twice.near((double) (in.scale() * slope / out.scale())).taking(in.reach());
    if (backend == Backend.MICRO && slope < 0) {
      // It multiplies by the slope's size and then turns the sign, so ties go the other way.
      Twice turned = Twice.near((double) (in.scale() * -slope / out.scale()));
      return table.of(level -> level < 0 ? -turned.of(level) : right.of(level));
    }
    LongUnaryOperator plain = level -> (level < 0 ? left : right).of(level);
    return backend == Backend.XNNPACK && out.isWide()
        ? table.of(plain, level -> (level < 0 ? left : right).inAvx2(level))
        : table.of(plain);
  }

  /** Its kernel works in 16 bits: the input times a ramp from 0 to 1. */
  public static Value hardSwish(IntegerNode at, Coded x) {
    at.requireType(x);
    float fine = x.scale() / 128;
    Twice toOutput = Twice.near((double) (fine / at.out().scale()));
    Twice toRamp = Twice.near((double) (fine / (3f / 32768)));
    if (at.out().isWide()
        || toOutput.shift() > 0
        || toOutput.shift() < -14
        || Math.abs(toRamp.shift()) > 14) {
      throw new Refusal("its type or its scales are out of its kernel's range");
    }
    FixedPoint words = FixedPoint.SHORT;
    int shift = toRamp.shift();
    Rule rule =
        new Table(at, x.codes(), Activations.HARD_SWISH::value)
            .of(
                level -> {
                  long ramp = words.saturated(level << 7 << Math.max(0, shift - 1));
                  ramp = words.times(ramp, toRamp.topHalf());
                  ramp =
                      shift > 0 ? words.saturated(2 * ramp) : FixedPoint.shiftedAway(ramp, -shift);
                  long scaled = words.times(level << 7, toOutput.topHalf());
                  long product = ((ramp + (1 << 15)) >> 1) * scaled / (1 << 15);
                  return FixedPoint.shiftedAway(product, -toOutput.shift());
                });
    return apply(at, rule, x, Activations.HARD_SWISH);
  }

  private static Value apply(IntegerNode at, Rule rule, Coded x, Activation activation) {
    return at.apply(
        rule, at.node().activated(at.node().real(x.numbers()), activation), new Counted(x));
  }
}
