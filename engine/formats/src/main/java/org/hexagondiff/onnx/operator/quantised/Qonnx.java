package org.hexagondiff.onnx.operator.quantised;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Rounding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * QONNX's quantisers, which give the floats that their codes stand for. Unlike QuantizeLinear, they
 * add the zero point before they round.
 */
enum Qonnx implements OnnxOperator {
  INT_QUANT,
  BIPOLAR_QUANT,
  TRUNC;

  private static final int MOST_BITS = 32;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    if (x.type() != ElementType.FLOAT32) {
      throw new Refusal("its input must be float32, not " + x.type());
    }
    Constant scale = setting(call, 1);
    return switch (this) {
      case INT_QUANT -> quantised(call, x, scale, setting(call, 2));
      case BIPOLAR_QUANT -> call.times(bipolar(call, x), scale);
      case TRUNC -> truncated(call, x, scale, setting(call, 2));
    };
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return Set.of(0).containsAll(varying) ? null : "with dynamic quantisation";
  }

  private static Value quantised(NodeCall call, Value x, Constant scale, Constant zero) {
    boolean signed = required(call, "signed");
    boolean narrow = required(call, "narrow");
    Rounding rounding = rounding(call.attributes.text("rounding_mode", "ROUND"));
    int bits = bits(call, 3);
    Value steps = inSteps(call, x, scale, zero);
    Value codes =
        signed && bits == 1
            ? bipolar(call, steps)
            : rounded(call, clipped(call, steps, bits, signed, narrow), rounding);
    return numbers(call, codes, scale, zero);
  }

  /** Version 2 has a sixth input, and takes the shift from its two scales and not from its bits. */
  private static Value truncated(NodeCall call, Value x, Constant scale, Constant zero) {
    Rounding rounding = rounding(call.attributes.get("rounding_mode", String.class));
    Value codes = rounded(call, inSteps(call, x, scale, zero), Rounding.HALF_EVEN);
    int bits = bits(call, 3);
    if (!call.has(5)) {
      Constant shift = Constant.scalar(Math.scalb(1.0, bits(call, 4) - bits));
      Value shifted = call.times(codes, shift);
      return numbers(call, rounded(call, shifted, rounding), scale, zero);
    }
    Constant coarse = setting(call, 4);
    Constant shift =
        StepFunctions.apply(
            call.budget,
            Folding.DIVIDE.apply(call.budget, scale, coarse),
            ElementType.FLOAT32,
            (j, ratio) -> nearestPowerOfTwo(ratio));
    boolean signed = call.attributes.flag("signed", true);
    boolean narrow = call.attributes.flag("narrow", false);
    Value shifted = call.times(codes, shift);
    Value kept = rounded(call, clipped(call, shifted, bits(call, 5), signed, narrow), rounding);
    return numbers(call, kept, coarse, Folding.MULTIPLY.apply(call.budget, zero, shift));
  }

  private static double nearestPowerOfTwo(double ratio) {
    double exponent = Math.log(ratio) / Math.log(2);
    if (!(Math.abs(exponent - Math.rint(exponent)) < 0.49)) {
      throw new Refusal("the ratio of its scales, " + ratio + ", is near no power of two");
    }
    return Math.scalb(1.0, (int) Math.rint(exponent));
  }

  /** Weights are divided in float32, so that one near a tie gets the runtime's code. */
  private static Value inSteps(NodeCall call, Value x, Constant scale, Constant zero) {
    if (Arrays.stream(scale.values()).anyMatch(step -> step == 0)) {
      throw new Refusal("it divides by a scale of zero");
    }
    if (!(x instanceof Constant weights)) {
      return call.plus(call.over(x, scale), zero);
    }
    Constant scales = scale.spread(call.budget, x.shape());
    Constant zeros = zero.spread(call.budget, x.shape());
    return StepFunctions.apply(
        call.budget,
        weights,
        x.type(),
        (j, weight) -> (float) weight / (float) scales.at(j) + (float) zeros.at(j));
  }

  private static Value clipped(NodeCall call, Value x, int bits, boolean signed, boolean narrow) {
    double count = Math.scalb(1.0, bits);
    double spare = narrow ? 1 : 0;
    // The limits are float32 numbers, which past 24 bits are not the integers meant.
    Constant least = Constant.scalar((float) (signed ? spare - count / 2 : 0));
    Constant greatest = Constant.scalar((float) (signed ? count / 2 - 1 : count - 1 - spare));
    return Extremum.MIN.of(call, Extremum.MAX.of(call, x, least), greatest);
  }

  private static Value rounded(NodeCall call, Value x, Rounding rounding) {
    return x instanceof Constant known
        ? StepFunctions.apply(
            call.budget, known, x.type(), (j, value) -> rounding.of((float) value))
        : rounding.of(call, call.real(x));
  }

  /** 1 from zero on, and otherwise -1. */
  private static Value bipolar(NodeCall call, Value x) {
    if (x instanceof Constant known) {
      return StepFunctions.apply(call.budget, known, x.type(), (j, value) -> value >= 0 ? 1 : -1);
    }
    Computed step = call.activated(call.real(x), Activations.STEP_FROM);
    return call.affine(step, 2, -1);
  }

  private static Value numbers(NodeCall call, Value codes, Constant scale, Constant zero) {
    return call.times(call.minus(codes, zero), scale);
  }

  private static Constant setting(NodeCall call, int index) {
    Constant setting = call.exact(index);
    Value.requireOneType(call.value(0), setting);
    Shapes.requireBroadcast(setting.shape(), call.value(0).shape());
    return setting;
  }

  private static int bits(NodeCall call, int index) {
    double bits = call.scalar(index);
    if (bits != Math.rint(bits) || bits < 1 || bits > MOST_BITS) {
      throw new Refusal("its bit width must be a whole number from 1 to " + MOST_BITS);
    }
    return (int) bits;
  }

  private static boolean required(NodeCall call, String flag) {
    return call.attributes.flag(flag, call.attributes.integer(flag) == 1);
  }

  private static Rounding rounding(String mode) {
    String name = mode.toUpperCase(Locale.ROOT);
    for (Rounding rounding : Rounding.values()) {
      if (rounding.name().equals(name.equals("ROUND") ? "HALF_EVEN" : name)) {
        return rounding;
      }
    }
    throw Attributes.unsupported("rounding_mode", mode);
  }
}
