package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * The activations that take up to two numbers, with ONNX's defaults. Fused operators and recurrent
 * layers name them too, and give the numbers in their own way.
 */
public enum Parametric implements OnnxOperator {
  RELU("Relu"),
  TANH("Tanh"),
  SIGMOID("Sigmoid"),
  SOFTPLUS("Softplus"),
  SOFTSIGN("Softsign"),
  LEAKY_RELU("LeakyRelu", 0.01f),
  THRESHOLDED_RELU("ThresholdedRelu", 1),
  ELU("Elu", 1),
  CELU("Celu", 1),
  SWISH("Swish", 1),
  SELU("Selu", 1.67326319217681884765625f, 1.05070102214813232421875f),
  HARD_SIGMOID("HardSigmoid", 0.2f, 0.5f),
  SHRINK("Shrink", 0.5f, 0),
  AFFINE("Affine", 1, 0),
  SCALED_TANH("ScaledTanh", Float.NaN, Float.NaN),
  PARAMETRIC_SOFTPLUS("ParametricSoftplus", Float.NaN, Float.NaN);

  /** ONNX's name for it. */
  public final String title;

  /** How many numbers it takes. */
  public final int arity;

  /** NaN where there is no default. */
  private final float firstDefault;

  private final float secondDefault;

  Parametric(String title, float... defaults) {
    this.title = title;
    arity = defaults.length;
    firstDefault = arity > 0 ? defaults[0] : 0;
    secondDefault = arity > 1 ? defaults[1] : 0;
  }

  public static @Nullable Parametric named(String title) {
    for (Parametric activation : values()) {
      if (activation.title.equalsIgnoreCase(title)) {
        return activation;
      }
    }
    return null;
  }

  @Override
  public Value lower(NodeCall call) {
    String first = this == SHRINK ? "lambd" : "alpha";
    String second = this == SHRINK ? "bias" : this == SELU ? "gamma" : "beta";
    return of(
        call,
        call.real(0),
        arity > 0 ? number(call.attributes, first, firstDefault) : 0,
        arity > 1 ? number(call.attributes, second, secondDefault) : 0);
  }

  private static double number(Attributes attributes, String name, float otherwise) {
    return Float.isNaN(otherwise)
        ? attributes.get(name, Float.class)
        : attributes.number(name, otherwise);
  }

  /** Applies it with its two numbers, of which it ignores those that it does not take. */
  public Computed of(NodeBuilder call, Computed x, double alpha, double beta) {
    if (!Double.isFinite(alpha) || !Double.isFinite(beta)) {
      throw new Refusal("the attributes of " + title + " must be finite");
    }
    Constant first = Constant.scalar(alpha);
    Constant second = Constant.scalar(beta);
    return switch (this) {
      case RELU -> x.picked(x.shape(), call.activated(x, Rectifier.RELU).tensor());
      case TANH -> call.activated(x, Activations.TANH);
      case SIGMOID -> call.activated(x, Activations.SIGMOID);
      case SOFTPLUS -> call.activated(x, Activations.SOFTPLUS);
      case SOFTSIGN -> call.activated(x, Activations.SOFTSIGN);
      case LEAKY_RELU -> call.activated(x, new Rectifier(alpha + 0.0));
      case THRESHOLDED_RELU -> call.activated(x, Activations.thresholdedRelu(alpha));
      case ELU -> call.activated(x, Activations.elu(alpha));
      case CELU -> call.activated(x, Activations.celu(alpha));
      case SWISH -> swish(call, x, first);
      case SELU -> call.activated(x, Activations.selu(alpha, beta));
      case HARD_SIGMOID -> Extremum.clipped(call, call.affine(x, first, second), 0, 1);
      case SHRINK -> call.activated(x, Activations.shrink(alpha, beta));
      case AFFINE -> call.affine(x, first, second);
      case SCALED_TANH -> new Gated(first, Activations.TANH, second).of(call, x);
      case PARAMETRIC_SOFTPLUS -> new Gated(first, Activations.SOFTPLUS, second).of(call, x);
    };
  }

  /** {@code x * sigmoid(alpha * x)}. */
  private static Computed swish(NodeBuilder call, Computed x, Constant alpha) {
    if (alpha.is(0)) {
      return call.scaled(x, Constant.scalar(0.5));
    }
    Constant inverse = Folding.DIVIDE.apply(call.budget, Constant.scalar(1), alpha);
    return new Gated(inverse, Activations.SILU, alpha).of(call, x);
  }
}
