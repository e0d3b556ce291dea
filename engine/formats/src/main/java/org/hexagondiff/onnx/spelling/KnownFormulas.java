package org.hexagondiff.onnx.spelling;

import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.onnx.operator.activation.Gated;
import org.jspecify.annotations.Nullable;

/** Tells which activation a formula is. Its constants are taken as stored. */
public final class KnownFormulas {
  private KnownFormulas() {}

  /**
   * Returns null for a formula that is none.
   *
   * @throws Refusal if its constants are not among those that the activation takes
   */
  public static @Nullable Gated match(GatedPolynomial given) {
    GatedPolynomial formula = given.purelyGated();
    GatedPolynomial.Gate gate = formula == null ? null : formula.gate;
    if (formula == null || gate == null || gate.argument().get(1).isZero()) {
      return null;
    }
    List<Fraction> argument = gate.argument();
    Fraction slope = argument.get(1);
    boolean linear = GatedPolynomial.isMonomial(argument, 1);
    if (gate.kind() == GatedPolynomial.Kind.LOGISTIC
        && linear
        && GatedPolynomial.isMonomial(formula.factor, 0)) {
      return new Gated(formula.factor.get(0).constant(), Activations.SIGMOID, slope.constant());
    }
    if (!GatedPolynomial.isMonomial(formula.factor, 1)) {
      return null;
    }
    Fraction outer = formula.factor.get(1);
    return switch (gate.kind()) {
      case NORMAL -> linear ? erfForm(outer, slope) : null;
      case SIGMOID, LOGISTIC ->
          linear ? stretched(outer, Activations.SILU, slope) : tanhForm(outer, argument);
      case RAMP ->
          isCentredRamp(argument) ? stretched(outer, Activations.HARD_SWISH, slope.times(6)) : null;
      case TANH_OF_SOFTPLUS -> linear ? stretched(outer, Activations.MISH, slope) : null;
      case DAMPER -> linear ? stretched(outer, Activations.SOFTSIGN, slope) : null;
      case EXP, SOFTPLUS, ABS, RELU -> null;
    };
  }

  /** If {@code f(x)} is {@code x * g(x)}, then {@code x * g(k * x)} is {@code f(k * x) / k}. */
  private static Gated stretched(Fraction outer, Activation function, Fraction k) {
    return new Gated(outer.over(k).constant(), function, k.constant());
  }

  private static boolean isCentredRamp(List<Fraction> argument) {
    return argument.get(0).exactly() == 0.5 && argument.get(2).isZero() && argument.get(3).isZero();
  }

  private static Gated erfForm(Fraction outer, Fraction slope) {
    double scale = slope.exactly();
    Activation gelu =
        Double.isNaN(scale)
            ? Activations.geluDividedBy(Fraction.ONE.over(slope).exactly())
            : Activations.gelu(scale);
    return stretched(outer, gelu, Fraction.ONE);
  }

  private static @Nullable Gated tanhForm(Fraction outer, List<Fraction> argument) {
    if (!argument.get(0).isZero() || !argument.get(2).isZero()) {
      return null;
    }
    double linear = argument.get(1).times(0.5).exactly();
    double ratio = argument.get(3).over(argument.get(1)).exactly();
    Activation gelu =
        Double.isNaN(ratio)
            ? Activations.geluTanhExpanded(linear, argument.get(3).times(0.5).exactly())
            : Activations.geluTanh(linear, ratio);
    return stretched(outer, gelu, Fraction.ONE);
  }
}
