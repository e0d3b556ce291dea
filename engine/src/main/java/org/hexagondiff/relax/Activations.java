package org.hexagondiff.relax;

import org.hexagondiff.graph.Activation;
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

  private Activations() {}

  /** {@code 0.5 * x * (1 + erf(x * scale))}, for a scale from 1/16 to 16. */
  public static Activation gelu(double scale) {
    require("scale", scale, 0.0625, 16);
    return new Gelu(scale, scale, 1);
  }

  /** {@code 0.5 * x * (1 + erf(x / divisor))}, for a divisor from 1/16 to 16. */
  public static Activation geluDividedBy(double divisor) {
    require("divisor", divisor, 0.0625, 16);
    boolean invertsExactly = divisor == Math.scalb(1.0, Math.getExponent(divisor));
    return invertsExactly ? gelu(1 / divisor) : new Gelu(1 / divisor, 1, divisor);
  }

  /** {@code 0.5 * x * (1 + tanh(outer * (x + cubic * x^3)))}, for constants near GELU's. */
  public static Activation geluTanh(double outer, double cubic) {
    require("factor inside Tanh", outer, 0.75, 0.85);
    require("cubic coefficient", cubic, 0.04, 0.05);
    return tanhForm(outer, cubic, outer, cubic);
  }

  /** The third derivative stays below 0.9 for all the constants that are accepted. */
  private static Activation tanhForm(double outer, double cubic, double... constants) {
    return new SelfGated("GeluTanh", 2 * outer, cubic, 1, constants);
  }

  private static void require(String role, double constant, double least, double most) {
    if (!(constant >= least && constant <= most)) {
      throw new Refusal(
          "a GELU whose "
              + role
              + " is "
              + constant
              + " is not supported: it must be from "
              + least
              + " to "
              + most);
    }
  }
}
