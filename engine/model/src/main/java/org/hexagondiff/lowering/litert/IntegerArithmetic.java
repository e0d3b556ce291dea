package org.hexagondiff.lowering.litert;

import java.util.function.LongBinaryOperator;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule.OfCodes.Kernel;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.lowering.Powers;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.lowering.litert.Rescaling.Twice;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** A sum, a product or their kin, of two quantised tensors, with broadcasting. */
public final class IntegerArithmetic {
  private final IntegerNode at;
  private final Coded a;
  private final Coded b;
  private final int[] shape;

  /** The levels of each operand that is stored. A layer for it would hide the input's quantiser. */
  private final long[][] stored = {{}, {}};

  public IntegerArithmetic(IntegerNode at, Coded a, Coded b) {
    this.at = at;
    this.a = a;
    this.b = b;
    shape = Shapes.broadcast(a.numbers().shape(), b.numbers().shape());
    for (int side = 0; side < 2; side++) {
      if (operand(side).numbers() instanceof Constant) {
        stored[side] = at.levels(counted(side));
      }
    }
  }

  private Coded operand(int side) {
    return side == 0 ? a : b;
  }

  private Counted counted(int side) {
    return new Counted(at.node().broadcast(operand(side).numbers(), shape), operand(side).scale());
  }

  /**
   * Adds the second operand times a sign.
   *
   * @param byShifts whether LiteRT may use an older kernel if all scales are powers of two
   */
  public Value sum(int sign, boolean byShifts) {
    if (byShifts
        && at.out().isWide()
        && isPower(a.codes())
        && isPower(b.codes())
        && isPower(at.out())) {
      throw new Refusal("pot_scale_int16 with scales that are powers of two is not supported");
    }
    at.requireType(a);
    at.requireType(b);
    NodeBuilder node = at.node();
    Value real =
        sign > 0 ? node.plus(a.numbers(), b.numbers()) : node.minus(a.numbers(), b.numbers());
    return apply(at.choose(backend -> sum(backend, sign)), real);
  }

  private static boolean isPower(Codes codes) {
    return codes.nearPower().isPresent();
  }

  private Rule sum(Backend backend, int sign) {
    float first = a.scale() / at.out().scale();
    float second = b.scale() / at.out().scale();
    if (Math.min(first, second) >= 0x1p-10f
        && Math.max(first, second) < 256
        && at.delegates(backend)) {
      int shift = 20 - Math.getExponent(Math.max(first, second));
      long left = (long) Math.rint(Math.scalb(first, shift));
      long right = (long) Math.rint(Math.scalb(second, shift));
      return rule(
          new Derivation("sum").with((double) left, (double) (sign * right), shift),
          termError(a, left, shift) + termError(b, right, shift),
          (x, y) -> FixedPoint.shiftedUp(x * left + sign * y * right, shift),
          true);
    }
    // Both sides gain so many bits, and are scaled to twice the larger scale.
    int gain = at.out().isWide() ? 15 : 20;
    double common = 2.0 * Math.max(a.scale(), b.scale());
    double last = Math.scalb(common / at.out().scale(), -gain);
    if (last >= 1) {
      throw new Refusal("its output's scale is too small for its inputs'");
    }
    boolean inFloat = backend == Backend.MICRO && sign < 0;
    Twice left = Twice.near(narrowed(a.scale() / common, inFloat));
    Twice right = Twice.near(narrowed(b.scale() / common, inFloat));
    Twice outer = Twice.near(narrowed(last, inFloat));
    // Each side is within a unit, even where an optimised kernel truncates it.
    double inner =
        2 + left.excess(a.scale() / common, 0x1p30) + right.excess(b.scale() / common, 0x1p30);
    return rule(
            new Derivation("sum")
                .with(left.numbers())
                .with(right.numbers())
                .with(outer.numbers())
                .with(sign, gain),
            1.001 * inner * last + outer.excess(last, at.out().reach() + inner * last),
            (x, y) -> outer.of(left.of(x << gain) + sign * right.of(y << gain)),
            false)
        .asOptimised(backend);
  }

  private static double narrowed(double factor, boolean inFloat) {
    return inFloat ? (float) factor : factor;
  }

  /** How far a term may be from the real one, in steps of the output. */
  private double termError(Coded x, long multiplier, int shift) {
    double real = (double) x.scale() / at.out().scale();
    return (Math.abs(Math.scalb((double) multiplier, -shift) - real) + 0x1p-48 * real)
        * x.codes().reach();
  }

  public Value product() {
    at.requireType(a);
    at.requireType(b);
    return product(at.choose(this::productRule));
  }

  private Rule productRule(Backend backend) {
    float factor = a.scale() * b.scale() / at.out().scale();
    if (factor >= 0x1p-16f && factor < 256 && at.delegates(backend)) {
      return productRule(new Rescaling.InFloat(factor), true);
    }
    return productRule(twice(backend == Backend.MICRO ? realFactor() : factor), false)
        .asOptimised(backend);
  }

  /** PRELU, whose slopes are the second operand. */
  public Value leaky() {
    at.requireBytes(a, b);
    double ratio = (double) a.scale() / at.out().scale();
    Rule rule =
        at.choose(
            backend -> {
              boolean micro = backend == Backend.MICRO;
              Twice above = Twice.near(narrowed(ratio, !micro)).taking(a.codes().reach());
              Twice below = twice(micro ? realFactor() : a.scale() * b.scale() / at.out().scale());
              double reach = at.out().reach();
              return rule(
                  new Derivation("leaky").with(above.numbers()).with(below.numbers()),
                  Math.max(above.excess(ratio, reach), below.excess(realFactor(), reach)),
                  (x, y) -> x >= 0 ? above.of(x) : below.of(x * y),
                  false);
            });
    return apply(rule, Extremum.leaky(at.node(), at.node().real(a.numbers()), b.numbers()));
  }

  /** Both sides gain 7 bits, and are scaled to twice the larger scale. */
  public Value squaredDifference() {
    at.requireBytes(a, b);
    double common = 2.0 * Math.max(a.scale(), b.scale());
    double last = Math.scalb(common * common / at.out().scale(), -14);
    Twice left = Twice.near(a.scale() / common);
    Twice right = Twice.near(b.scale() / common);
    Twice outer = Twice.near(last).taking(0x1p30);
    // The difference is this far off, which matters only until its square saturates.
    double off =
        1 + left.excess(a.scale() / common, 0x1p14) + right.excess(b.scale() / common, 0x1p14);
    double reach = at.out().reach() + 2;
    double inner = 1.001 * last * off * (2 * Math.sqrt(reach / last) + 3 * off);
    Rule rule =
        rule(
            new Derivation("squared difference")
                .with(left.numbers())
                .with(right.numbers())
                .with(outer.numbers()),
            inner + outer.excess(last, reach + 2 * inner),
            (x, y) -> {
              long difference = left.of(x << 7) - right.of(y << 7);
              return outer.of(difference * difference);
            },
            false);
    NodeBuilder node = at.node();
    return apply(rule, Powers.of(node, node.real(node.minus(a.numbers(), b.numbers())), 2));
  }

  Twice twice(double factor) {
    return Twice.near(factor).taking(a.codes().reach() * b.codes().reach());
  }

  /** The steps of the output in one unit of a product of levels. */
  double realFactor() {
    return (double) a.scale() * b.scale() / at.out().scale();
  }

  Rule productRule(Rescaling rescaling, boolean delegated) {
    return rule(
        new Derivation("product").with(rescaling.numbers()),
        rescaling.excess(realFactor(), at.out().reach()),
        (x, y) -> rescaling.of(x * y),
        delegated);
  }

  Value product(Rule rule) {
    return apply(rule, at.node().times(a.numbers(), b.numbers()));
  }

  private Rule rule(
      Derivation identity, double excess, LongBinaryOperator level, boolean delegated) {
    long[] left = stored[0];
    long[] right = stored[1];
    for (long[] side : stored) {
      identity.with(at.node().budget.doubles(side.length, j -> (double) side[j]));
    }
    Kernel kernel =
        (operands, levels) -> {
          long[] x = left.length > 0 ? left : operands[0];
          long[] y = right.length > 0 ? right : operands[operands.length - 1];
          for (int j = 0; j < levels.length; j++) {
            levels[j] = level.applyAsLong(x[j], y[j]);
          }
        };
    return new Rule(identity, excess, kernel, delegated);
  }

  private Value apply(Rule rule, Value real) {
    return stored[0].length > 0 || stored[1].length > 0
        ? at.apply(rule, real, counted(stored[0].length > 0 ? 1 : 0))
        : at.apply(rule, real, counted(0), counted(1));
  }
}
