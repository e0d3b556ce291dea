package org.hexagondiff.lowering.litert;

import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;

/** QUANTIZE: from real numbers to codes, or from one kind of codes to another. */
public final class IntegerConversion {
  private IntegerConversion() {}

  /** XNNPACK multiplies by a reciprocal, with ties to even. The others divide, with ties away. */
  public static Value ofFloats(IntegerNode at, Value x) {
    Codes out = at.out();
    if (at.backend() == Backend.LITERT) {
      at.depart(Backend.XNNPACK);
    }
    boolean delegated = at.delegates(at.backend());
    RoundingRule.OfFloat.Level level =
        delegated
            ? (input, step) -> Math.rint(input * (1 / (float) step))
            : (input, step) -> (double) FixedPoint.nearest(input / (float) step);
    // The input, the reciprocal and the product are each rounded to float32.
    double excess = 0x1p-22 * (out.reach() + 1);
    if (out.isWide() && at.backend() == Backend.XNNPACK) {
      // LiteRT's optimised kernel multiplies in its vector loop, and divides for the rest.
      return at.apply(new Rule(new Derivation("optimised quantiser"), 2 * excess, null, false), x);
    }
    if (x instanceof Constant constant) {
      return StepFunctions.apply(
          at.node().budget,
          constant,
          ElementType.FLOAT32,
          (j, value) ->
              (double) out.saturated((long) level.of((float) value, out.scale())) * out.scale());
    }
    String identity = delegated ? "float32 product" : "float32 quotient, ties away";
    RoundingRule rule = new RoundingRule.OfFloat(identity, (j, lower, upper) -> excess, level);
    return at.rounded(x, out.leastLevel(), out.greatestLevel(), rule);
  }

  public static Value ofCodes(IntegerNode at, Coded x) {
    Codes in = x.codes();
    Codes out = at.out();
    if (in.scale() == out.scale()
        && in.leastLevel() == out.leastLevel()
        && in.greatestLevel() == out.greatestLevel()) {
      return x.numbers(); // As between int8 and uint8, each code stands for the same number.
    }
    Table table = new Table(at, in, real -> real);
    float ratio = in.scale() / out.scale();
    Rule rule =
        at.choose(
            backend -> {
              if (in.type() == out.type() && fitsByte(ratio) && at.delegates(backend)) {
                return table.of(inBytes(ratio)::of);
              }
              Rescaling.Twice twice =
                  Rescaling.Twice.near((double) in.scale() / out.scale()).taking(in.reach());
              return backend == Backend.XNNPACK
                  ? table.of(twice::of, twice::inVectors)
                  : table.of(twice::of);
            });
    return at.apply(rule, x.numbers(), new Counted(x));
  }

  /** The same codes, read by the output's scale and zero point. */
  public static Value copied(IntegerNode at, Coded x) {
    at.requireType(x);
    if (x.codes().equals(at.out())) {
      return x.numbers();
    }
    int shift = x.codes().zero() - at.out().zero();
    Rule rule = new Table(at, x.codes(), real -> real).of(level -> level + shift);
    return at.apply(rule, x.numbers(), new Counted(x));
  }

  /** Whether XNNPACK takes a factor that it keeps {@link #inBytes}. */
  static boolean fitsByte(float factor) {
    return factor >= 0x1p-8f && factor <= 128;
  }

  /** A factor with only eight bits of fraction. */
  static Rescaling inBytes(float factor) {
    return new Rescaling.Once((long) Math.rint(256 * factor), Byte.SIZE);
  }
}
