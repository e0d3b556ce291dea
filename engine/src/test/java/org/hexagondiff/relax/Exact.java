package org.hexagondiff.relax;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;

/**
 * An activation with its definition in decimal arithmetic, exact where it is piecewise polynomial
 * and good to about 30 digits elsewhere. A bound's own margin for rounding is far above that.
 */
record Exact(Activation activation, UnaryOperator<BigDecimal> function) {
  static final MathContext DIGITS = new MathContext(36);
  private static final BigDecimal TWO = big(2);
  private static final BigDecimal HALF = big(0.5);
  private static final BigDecimal PI = new BigDecimal("3.14159265358979323846264338327950288420");
  private static final BigDecimal ROOT_PI = PI.sqrt(DIGITS);
  private static final BigDecimal ROOT_HALF = HALF.sqrt(DIGITS);
  private static final BigDecimal GELU_OUTER = TWO.divide(PI, DIGITS).sqrt(DIGITS);

  static List<Exact> all() {
    return Stream.of(common(), ExactElementary.all()).flatMap(List::stream).toList();
  }

  private static List<Exact> common() {
    BigDecimal cubic = new BigDecimal("0.044715");
    return List.of(
        rectifier(0),
        rectifier(0.01f),
        rectifier(0.7),
        rectifier(1),
        rectifier(3.3),
        rectifier(-0.3),
        rectifier(-1),
        rectifier(-1e6),
        new Exact(Activations.TANH, Exact::tanh),
        new Exact(Activations.SIGMOID, Exact::sigmoid),
        new Exact(Activations.SOFTPLUS, Exact::softplus),
        new Exact(Activations.GELU, x -> gelu(x, x.multiply(ROOT_HALF))),
        new Exact(Activations.geluDividedBy(0.07), x -> gelu(x, x.divide(big(0.07), DIGITS))),
        new Exact(Activations.GELU_TANH, x -> geluTanh(x, GELU_OUTER, cubic)),
        new Exact(Activations.geluTanh(0.85, 0.04), x -> geluTanh(x, big(0.85), big(0.04))),
        new Exact(Activations.SILU, x -> x.multiply(sigmoid(x))),
        new Exact(Activations.HARD_SWISH, Exact::hardSwish),
        new Exact(Activations.MISH, x -> x.multiply(tanh(softplus(x)))),
        new Exact(Activations.ERF, Exact::erf),
        new Exact(Activations.SOFTSIGN, x -> x.divide(x.abs().add(ONE), DIGITS)),
        new Exact(Activations.SQUARE, x -> x.multiply(x)));
  }

  static BigDecimal big(double x) {
    return new BigDecimal(x);
  }

  BigDecimal at(double x) {
    return function.apply(big(x));
  }

  @Override
  public String toString() {
    return activation.toString();
  }

  private static Exact rectifier(double leak) {
    return new Exact(new Rectifier(leak), x -> x.signum() < 0 ? x.multiply(big(leak)) : x);
  }

  /** {@code exp(-|x|) - 1}, by a series for a small part of x and then doubling. */
  static BigDecimal decayMinusOne(BigDecimal x) {
    double size = Math.abs(x.doubleValue());
    if (size > 100) {
      return ONE.negate();
    }
    int doublings = Math.max(0, Math.getExponent(size) + 7);
    BigDecimal small = x.abs().negate().multiply(big(Math.scalb(1.0, -doublings)), DIGITS);
    BigDecimal sum = ZERO;
    for (int power = 14; power > 0; power--) {
      sum = sum.add(ONE, DIGITS).multiply(small).divide(BigDecimal.valueOf(power), DIGITS);
    }
    for (int step = 0; step < doublings; step++) {
      sum = sum.multiply(sum.add(TWO, DIGITS), DIGITS);
    }
    return sum;
  }

  /** {@code exp(-|x|)}, and 0 once that is far below the least double. */
  static BigDecimal decay(BigDecimal x) {
    if (Math.abs(x.doubleValue()) > 1024) {
      return ZERO;
    }
    return decayMinusOne(x.multiply(big(0x1p-8))).add(ONE, DIGITS).pow(256, DIGITS);
  }

  private static BigDecimal tanh(BigDecimal x) {
    BigDecimal m = decayMinusOne(x.multiply(TWO));
    BigDecimal negative = m.divide(m.add(TWO, DIGITS), DIGITS);
    return x.signum() < 0 ? negative : negative.negate();
  }

  private static BigDecimal sigmoid(BigDecimal x) {
    BigDecimal decay = decay(x);
    return (x.signum() < 0 ? decay : ONE).divide(decay.add(ONE, DIGITS), DIGITS);
  }

  /** One Newton step from the double's logarithm doubles its digits. */
  private static BigDecimal softplus(BigDecimal x) {
    BigDecimal decay = decay(x);
    BigDecimal guess = big(Math.log1p(decay.doubleValue()));
    BigDecimal m = decayMinusOne(guess);
    return x.max(ZERO).add(guess.add(m).add(decay).add(m.multiply(decay)).round(DIGITS));
  }

  private static BigDecimal gelu(BigDecimal x, BigDecimal argument) {
    return x.multiply(erf(argument).add(ONE)).multiply(HALF);
  }

  private static BigDecimal erf(BigDecimal argument) {
    if (Math.abs(argument.doubleValue()) > 8) {
      return big(argument.signum());
    }
    BigDecimal z = argument.round(DIGITS);
    BigDecimal square = z.multiply(z, DIGITS);
    BigDecimal term = z;
    BigDecimal sum = z;
    for (int odd = 3; term.abs().compareTo(sum.abs().scaleByPowerOfTen(-33)) > 0; odd += 2) {
      term = term.multiply(square).multiply(TWO).divide(BigDecimal.valueOf(odd), DIGITS);
      sum = sum.add(term, DIGITS);
    }
    return sum.multiply(decay(square)).multiply(TWO).divide(ROOT_PI, DIGITS);
  }

  private static BigDecimal geluTanh(BigDecimal x, BigDecimal outer, BigDecimal cubic) {
    BigDecimal inner = x.add(cubic.multiply(x.pow(3, DIGITS)), DIGITS);
    return x.multiply(sigmoid(inner.multiply(outer, DIGITS).multiply(TWO)));
  }

  private static BigDecimal hardSwish(BigDecimal x) {
    BigDecimal three = big(3);
    if (x.abs().compareTo(three) >= 0) {
      return x.max(ZERO);
    }
    return x.multiply(x.add(three)).divide(big(6), DIGITS);
  }
}
