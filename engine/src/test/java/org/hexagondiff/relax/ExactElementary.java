package org.hexagondiff.relax;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static org.hexagondiff.relax.Exact.big;

import ch.obermuhlner.math.big.BigDecimalMath;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;

/** The definitions of the functions that have a domain or a jump, and of those built on them. */
final class ExactElementary {
  /** Enough that 30 digits survive next to a domain's edge. */
  private static final MathContext DIGITS = new MathContext(50);

  private static final BigDecimal PERIOD = BigDecimalMath.pi(new MathContext(220)).multiply(big(2));

  private ExactElementary() {}

  static List<Exact> all() {
    return List.of(
        new Exact(Activations.EXP, ExactElementary::exp),
        new Exact(Activations.LOG, ExactElementary::log),
        power(-1),
        new Exact(Activations.INVERSE_STEP, x -> ONE.divide(x.max(big(Float.MIN_NORMAL)), DIGITS)),
        power(-2),
        power(3),
        power(4),
        power(0.5),
        power(-0.5),
        power(0.25),
        power(1.5),
        new Exact(Activations.deviation(0), x -> root(x.max(ZERO))),
        new Exact(Activations.deviation(1e-5), x -> root(x.max(ZERO).add(big(1e-5)))),
        new Exact(
            Activations.inverseDeviation(1e-5),
            x -> ONE.divide(root(x.max(ZERO).add(big(1e-5))), DIGITS)),
        exponentialLinear(Activations.elu(1), 1, 1, 1),
        exponentialLinear(Activations.elu(-0.5), 1, -0.5, 1),
        exponentialLinear(Activations.selu(1.673, 1.05), 1.05, 1.673, 1),
        exponentialLinear(Activations.selu(0.5, -2), -2, 0.5, 1),
        exponentialLinear(Activations.celu(0.3), 1, 0.3, 0.3),
        exponentialLinear(Activations.celu(-2), 1, -2, -2),
        new Exact(Activations.SIN, x -> BigDecimalMath.sin(reduced(x), DIGITS)),
        new Exact(Activations.COS, x -> BigDecimalMath.cos(reduced(x), DIGITS)),
        new Exact(Activations.TAN, odd(BigDecimalMath::tan)),
        new Exact(Activations.ASIN, odd(ExactElementary::asin)),
        new Exact(
            Activations.ACOS,
            x -> PERIOD.multiply(big(0.25)).subtract(odd(ExactElementary::asin).apply(x), DIGITS)),
        new Exact(Activations.ATAN, odd(ExactElementary::atan)),
        new Exact(Activations.SINH, odd((x, digits) -> half(exp(x).subtract(exp(x.negate()))))),
        new Exact(Activations.COSH, x -> half(exp(x).add(exp(x.negate())))),
        new Exact(Activations.ASINH, odd((x, digits) -> log(x.add(root(x.pow(2).add(ONE)))))),
        new Exact(Activations.ACOSH, x -> log(x.add(root(x.pow(2).subtract(ONE))))),
        new Exact(
            Activations.ATANH,
            odd((x, digits) -> half(log(ONE.add(x)).subtract(log(ONE.subtract(x)))))),
        new Exact(Activations.STEP_ABOVE, x -> x.signum() > 0 ? ONE : ZERO),
        new Exact(Activations.STEP_FROM, x -> x.signum() >= 0 ? ONE : ZERO),
        new Exact(Activations.FLOOR_REST, x -> x.add(ONE).signum() > 0 ? x : x.add(ONE)),
        new Exact(Activations.SIGN, x -> big(x.signum())),
        new Exact(Activations.thresholdedRelu(1), x -> x.compareTo(ONE) > 0 ? x : ZERO),
        new Exact(Activations.thresholdedRelu(-3), x -> x.compareTo(big(-3)) > 0 ? x : ZERO),
        shrink(1, 0.3),
        shrink(3, 3),
        shrink(0, -0.7),
        shrink(-1, 0.3));
  }

  private static Exact power(double exponent) {
    int quarters = (int) (4 * exponent);
    return new Exact(
        Activations.power(exponent),
        x ->
            quarters % 4 == 0
                ? x.round(DIGITS).pow(quarters / 4, DIGITS)
                : root(root(x)).pow(quarters, DIGITS));
  }

  private static Exact exponentialLinear(Activation f, double gain, double alpha, double divisor) {
    return new Exact(
        f,
        x -> {
          if (x.signum() >= 0) {
            return x.multiply(big(gain));
          }
          BigDecimal z = x.divide(big(divisor), DIGITS);
          BigDecimal decay = Exact.decayMinusOne(z);
          BigDecimal less = z.signum() < 0 ? decay : decay.negate().multiply(exp(z));
          return less.multiply(big(gain)).multiply(big(alpha));
        });
  }

  private static Exact shrink(double lambda, double bias) {
    return new Exact(
        Activations.shrink(lambda, bias),
        x ->
            x.compareTo(big(-lambda)) < 0
                ? x.add(big(bias))
                : x.compareTo(big(lambda)) > 0 ? x.subtract(big(bias)) : ZERO);
  }

  /** An odd function of slope 1 at zero, given for positive inputs that are not tiny. */
  private static UnaryOperator<BigDecimal> odd(BiFunction<BigDecimal, MathContext, BigDecimal> f) {
    return x ->
        Math.abs(x.doubleValue()) < 1e-15
            ? x
            : f.apply(x.abs().round(DIGITS), DIGITS).multiply(big(x.signum()));
  }

  private static BigDecimal asin(BigDecimal x, MathContext digits) {
    return atan(x.divide(root(ONE.subtract(x.pow(2))), digits), digits);
  }

  /** The angle is the double's, plus the tiny one between that and the true one. */
  private static BigDecimal atan(BigDecimal x, MathContext digits) {
    BigDecimal guess = big(Math.atan(x.doubleValue()));
    BigDecimal sine = BigDecimalMath.sin(guess, digits);
    BigDecimal cosine = BigDecimalMath.cos(guess, digits);
    return guess.add(
        x.multiply(cosine).subtract(sine).divide(x.multiply(sine).add(cosine), digits));
  }

  private static BigDecimal exp(BigDecimal x) {
    return x.doubleValue() < -1024 ? ZERO : BigDecimalMath.exp(x.round(DIGITS), DIGITS);
  }

  /** One step of Halley's method triples the double's digits. */
  private static BigDecimal log(BigDecimal x) {
    BigDecimal guess = big(Math.log(x.doubleValue()));
    BigDecimal back = exp(guess);
    return guess.add(x.subtract(back).multiply(big(2)).divide(x.add(back), DIGITS), DIGITS);
  }

  private static BigDecimal root(BigDecimal x) {
    return x.round(DIGITS).sqrt(DIGITS);
  }

  private static BigDecimal half(BigDecimal x) {
    return x.multiply(big(0.5));
  }

  private static BigDecimal reduced(BigDecimal x) {
    return (Math.abs(x.doubleValue()) < 6 ? x : x.remainder(PERIOD)).round(DIGITS);
  }
}
