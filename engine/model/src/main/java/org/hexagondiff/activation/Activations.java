package org.hexagondiff.activation;

import org.hexagondiff.activation.curve.Erf;
import org.hexagondiff.activation.curve.ExponentialLinear;
import org.hexagondiff.activation.curve.Gelu;
import org.hexagondiff.activation.curve.HardSwish;
import org.hexagondiff.activation.curve.Mish;
import org.hexagondiff.activation.curve.SelfGated;
import org.hexagondiff.activation.curve.Sigmoid;
import org.hexagondiff.activation.curve.Softplus;
import org.hexagondiff.activation.curve.Softsign;
import org.hexagondiff.activation.curve.Tanh;
import org.hexagondiff.activation.elementary.Acosh;
import org.hexagondiff.activation.elementary.Exp;
import org.hexagondiff.activation.elementary.Log;
import org.hexagondiff.activation.elementary.Monomial;
import org.hexagondiff.activation.elementary.Power;
import org.hexagondiff.activation.elementary.Square;
import org.hexagondiff.activation.elementary.Stepped;
import org.hexagondiff.activation.elementary.Trigonometric;
import org.hexagondiff.activation.elementary.Wave;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;

/** The table of activations other than rectifiers. */
public final class Activations {
  public static final Activation TANH = new Tanh();
  public static final Activation SIGMOID = new Sigmoid();
  public static final Activation SOFTPLUS = new Softplus();
  public static final Activation GELU = new Gelu(Math.sqrt(0.5));
  public static final Activation GELU_TANH = tanhForm(Math.sqrt(2 / Math.PI), 0.044715);
  public static final Activation SILU = new SelfGated("Silu", 1, 0, 0.32);
  public static final Activation HARD_SWISH = new HardSwish();
  public static final Activation SQUARE = new Square();
  public static final Activation SOFTSIGN = new Softsign();
  public static final Activation MISH = new Mish();
  public static final Activation ERF = new Erf();

  public static final Activation EXP = new Exp();
  public static final Activation LOG = new Log();
  public static final Activation RECIPROCAL = Power.of(-1);

  /** The reciprocal of a quantiser's step, which stays finite where a tensor of zeros has none. */
  public static final Activation INVERSE_STEP = Power.ofAtLeast(Float.MIN_NORMAL);

  public static final Activation SIN = Wave.sine();
  public static final Activation COS = Wave.cosine();
  public static final Activation TAN = new Trigonometric(Trigonometric.Kind.TAN);
  public static final Activation ASIN = new Trigonometric(Trigonometric.Kind.ASIN);
  public static final Activation ACOS = new Trigonometric(Trigonometric.Kind.ACOS);
  public static final Activation ATAN = new Trigonometric(Trigonometric.Kind.ATAN);
  public static final Activation SINH = new Trigonometric(Trigonometric.Kind.SINH);
  public static final Activation COSH = new Trigonometric(Trigonometric.Kind.COSH);
  public static final Activation ASINH = new Trigonometric(Trigonometric.Kind.ASINH);
  public static final Activation ATANH = new Trigonometric(Trigonometric.Kind.ATANH);
  public static final Activation ACOSH = new Acosh();

  /** 1 above zero, and otherwise 0. */
  public static final Activation STEP_ABOVE = Stepped.step("StepAbove", 0, 0, 1);

  /** 1 from zero on, and otherwise 0. */
  public static final Activation STEP_FROM = Stepped.step("StepFrom", 0, 1, 1);

  public static final Activation SIGN = Stepped.step("Sign", -1, 0, 1);

  /** {@code x} above -1, and otherwise {@code x + 1}: it turns a rounding into a floor. */
  public static final Activation FLOOR_REST = Stepped.carry("Floor", -1);

  /** No attribute is larger, which keeps products of a few of them far from overflow. */
  private static final double LARGEST = 1e9;

  private Activations() {}

  /** {@code x} above zero, and {@code alpha * (exp(x) - 1)} below. */
  public static Activation elu(double alpha) {
    require("an Elu whose alpha", alpha, -LARGEST, LARGEST);
    return new ExponentialLinear("Elu", 1, alpha, 1);
  }

  /** {@code gamma} times {@link #elu}. */
  public static Activation selu(double alpha, double gamma) {
    require("a Selu whose alpha", alpha, -LARGEST, LARGEST);
    require("a Selu whose gamma", gamma, -LARGEST, LARGEST);
    return new ExponentialLinear("Selu", gamma, alpha, 1);
  }

  /** {@code x} above zero, and {@code alpha * (exp(x / alpha) - 1)} below. */
  public static Activation celu(double alpha) {
    require("a Celu whose alpha's size", Math.abs(alpha), 1 / LARGEST, LARGEST);
    return alpha == 1 ? elu(1) : new ExponentialLinear("Celu", 1, alpha, alpha);
  }

  /** {@code x} above {@code alpha}, and otherwise 0. */
  public static Activation thresholdedRelu(double alpha) {
    require("a ThresholdedRelu whose alpha", alpha, -Float.MAX_VALUE, Float.MAX_VALUE);
    return alpha == 0 ? Rectifier.RELU : Stepped.thresholdedRelu(alpha);
  }

  /** {@code x + bias} below {@code -lambda}, else {@code x - bias} above lambda, and else 0. */
  public static Activation shrink(double lambda, double bias) {
    require("a Shrink whose lambd", lambda, -Float.MAX_VALUE, Float.MAX_VALUE);
    require("a Shrink whose bias", bias, -Float.MAX_VALUE, Float.MAX_VALUE);
    return Stepped.shrink(lambda, bias);
  }

  /** {@code x} to a power other than 0 and 1. Only a whole one admits negative inputs. */
  public static Activation power(double exponent) {
    require("a power whose exponent", exponent, -64, 64);
    if (exponent == 0 || exponent == 1) {
      throw new IllegalArgumentException("a power of " + exponent + " is affine");
    }
    if (exponent > 0 && exponent == Math.rint(exponent)) {
      return exponent == 2 ? SQUARE : new Monomial((int) exponent);
    }
    return Power.of(exponent);
  }

  /**
   * {@code sqrt(max(x, 0) + epsilon)}, for an input that is never negative although its computed
   * range may start just below zero, such as a variance.
   */
  public static Activation deviation(double epsilon) {
    require("a deviation whose epsilon", epsilon, 0, LARGEST);
    return Power.ofVariance(0.5, epsilon);
  }

  /** The reciprocal of {@link #deviation}. */
  public static Activation inverseDeviation(double epsilon) {
    require("a deviation whose epsilon", epsilon, 0, LARGEST);
    return Power.ofVariance(-0.5, epsilon);
  }

  /** {@code 0.5 * x * (1 + erf(x * scale))}, for a scale from 1/16 to 16. */
  public static Activation gelu(double scale) {
    require("a GELU whose scale", scale, 0.0625, 16);
    return new Gelu(scale, scale, 1);
  }

  /** {@code 0.5 * x * (1 + erf(x / divisor))}, for a divisor from 1/16 to 16. */
  public static Activation geluDividedBy(double divisor) {
    require("a GELU whose divisor", divisor, 0.0625, 16);
    boolean invertsExactly = divisor == Math.scalb(1.0, Math.getExponent(divisor));
    return invertsExactly ? gelu(1 / divisor) : new Gelu(1 / divisor, 1, divisor);
  }

  /** {@code 0.5 * x * (1 + tanh(outer * (x + cubic * x^3)))}, for constants near GELU's. */
  public static Activation geluTanh(double outer, double cubic) {
    require("a GELU whose factor inside Tanh", outer, 0.75, 0.85);
    require("a GELU whose cubic coefficient", cubic, 0.04, 0.05);
    return tanhForm(outer, cubic, outer, cubic);
  }

  /** The same with {@code linear * x + cubic * x^3} inside the tanh. */
  public static Activation geluTanhExpanded(double linear, double cubic) {
    require("a GELU whose factor inside Tanh", linear, 0.75, 0.85);
    require("a GELU whose cubic coefficient", cubic / linear, 0.04, 0.05);
    return tanhForm(linear, cubic / linear, linear, 0, cubic);
  }

  /** The third derivative stays below 0.9 for all the constants that are accepted. */
  private static Activation tanhForm(double outer, double cubic, double... constants) {
    return new SelfGated("GeluTanh", 2 * outer, cubic, 1, constants);
  }

  private static void require(String role, double constant, double least, double most) {
    if (!(constant >= least && constant <= most)) {
      throw new Refusal(
          role + " is " + constant + " is not supported: it must be from " + least + " to " + most);
    }
  }
}
