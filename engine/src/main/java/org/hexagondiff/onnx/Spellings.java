package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.operator.activation.Gated;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.Folding;
import org.hexagondiff.onnx.tensor.Value;
import org.hexagondiff.relax.Activations;
import org.jspecify.annotations.Nullable;

/**
 * Recognises activations that exporters spell as a tensor times a gate of the same tensor: GELU in
 * both forms, SiLU and HardSwish. Their constants are taken as stored.
 */
final class Spellings {
  /** The most scalings that are looked through in a row. */
  private static final int DEPTH = 2;

  private static final Constant ONE = Constant.scalar(1);

  /** The tensor in question is {@code factor} times the one called {@code base}. */
  private record Multiple(Constant factor, String base) {}

  /** A gate, when multiplied by {@code base}, gives {@code function} of {@code base}. */
  private record Gate(String base, Gated function) {}

  private final Map<String, Step> producers;
  private final Map<String, Value> constants;
  private final TensorReader tensors;
  private final MemoryBudget budget;

  Spellings(
      Map<String, Step> producers,
      Map<String, Value> constants,
      TensorReader tensors,
      MemoryBudget budget) {
    this.producers = producers;
    this.constants = constants;
    this.tensors = tensors;
    this.budget = budget;
  }

  /** Returns a step to take this one's place, or null if it ends no activation. */
  @Nullable Step recognise(Step step) {
    if (!step.kind().equals("Mul") && !step.kind().equals("Div")) {
      return null;
    }
    try {
      Multiple outer = last(multiples(step.outputs().get(0), ONE, 1));
      List<String> factors = operands(outer.base(), "Mul", 2);
      for (int side = 0; side < factors.size(); side++) {
        Step found = product(step, factors.get(side), factors.get(1 - side));
        if (found != null) {
          return found;
        }
      }
      return null;
    } catch (Refusal refusal) {
      throw step.blame(refusal);
    }
  }

  private @Nullable Step product(Step step, String linear, String other) {
    if (constants.get(linear) instanceof Constant || constants.get(other) instanceof Constant) {
      return null;
    }
    Multiple gated = last(multiples(other, ONE, DEPTH));
    Gate gate = gate(gated.base());
    Constant ratio = gate == null ? null : ratio(linear, gate.base());
    if (gate == null || ratio == null) {
      return null;
    }
    return replaced(step, times(ratio, gated.factor()), gate);
  }

  /** The step's own scaling comes last, so that HardSwish's 6 / 6 is exactly 1. */
  private Step replaced(Step step, Constant within, Gate gate) {
    Gated function = gate.function();
    Constant product = times(within, function.outer());
    Constant factor = last(multiples(step.outputs().get(0), product, 1)).factor();
    return step.replacedBy(new Gated(factor, function.activation(), function.inner()), gate.base());
  }

  private @Nullable Gate gate(String name) {
    Step step = producers.get(name);
    if (step == null || step.inputs().isEmpty()) {
      return null;
    }
    return switch (step.kind()) {
      case "Sigmoid" ->
          operands(name, "Sigmoid", 1).isEmpty()
              ? null
              : new Gate(step.inputs().get(0), new Gated(ONE, Activations.SILU, ONE));
      case "HardSigmoid" -> hardSigmoid(step);
      case "Clip" -> relu6(step);
      case "Add" -> gelu(name);
      default -> null;
    };
  }

  /** {@code x * clip(alpha * x + 1/2, 0, 1)} is {@code hardswish(k * x) / k}, with k six alphas. */
  private @Nullable Gate hardSigmoid(Step step) {
    Attributes attributes = tensors.attributes(step.attributes());
    double k = 6 * attributes.number("alpha", 0.2f);
    double beta = attributes.number("beta", 0.5f);
    attributes.requireAllRead();
    if (beta != 0.5 || k == 0 || step.inputs().size() != 1) {
      return null;
    }
    Constant inner = Constant.scalar(k);
    Constant outer = Folding.DIVIDE.apply(budget, ONE, inner);
    return new Gate(step.inputs().get(0), new Gated(outer, Activations.HARD_SWISH, inner));
  }

  /** {@code x * clip(x + 3, 0, 6)} is six times {@code hardswish(x)}. */
  private @Nullable Gate relu6(Step step) {
    List<String> inputs = step.inputs();
    Attributes attributes = tensors.attributes(step.attributes());
    boolean fits =
        inputs.size() == 3
            ? scalar(inputs.get(1)) == 0 && scalar(inputs.get(2)) == 6
            : inputs.size() == 1
                && attributes.number("min", -1) == 0
                && attributes.number("max", -1) == 6;
    Multiple shifted = withScalar(inputs.get(0), "Add");
    if (!fits || shifted == null || !shifted.factor().is(3)) {
      return null;
    }
    attributes.requireAllRead();
    return new Gate(shifted.base(), new Gated(Constant.scalar(6), Activations.HARD_SWISH, ONE));
  }

  /** {@code c + c * s}, where s is GELU's erf or tanh. */
  private @Nullable Gate gelu(String name) {
    Multiple sum = withScalar(name, "Add");
    if (sum == null) {
      return null;
    }
    Multiple curve = last(multiples(sum.base(), ONE, 1));
    if (!curve.factor().is(sum.factor().values()[0])) {
      return null;
    }
    Constant outer = times(Constant.scalar(2), sum.factor());
    List<String> erf = operands(curve.base(), "Erf", 1);
    List<String> tanh = operands(curve.base(), "Tanh", 1);
    if (!erf.isEmpty()) {
      return erfForm(erf.get(0), outer);
    }
    return tanh.isEmpty() ? null : tanhForm(tanh.get(0), outer);
  }

  private Gate erfForm(String argument, Constant outer) {
    List<String> quotient = operands(argument, "Div", 2);
    if (!quotient.isEmpty() && !Double.isNaN(scalar(quotient.get(1)))) {
      Activation gelu = Activations.geluDividedBy(scalar(quotient.get(1)));
      return new Gate(quotient.get(0), new Gated(outer, gelu, ONE));
    }
    Multiple scaled = withScalar(argument, "Mul");
    Multiple x = scaled == null ? new Multiple(ONE, argument) : scaled;
    return new Gate(x.base(), new Gated(outer, Activations.gelu(x.factor().values()[0]), ONE));
  }

  /** The argument must be {@code a * (x + b * x^3)}. */
  private @Nullable Gate tanhForm(String argument, Constant outer) {
    Multiple scaled = withScalar(argument, "Mul");
    if (scaled == null) {
      return null;
    }
    List<String> terms = operands(scaled.base(), "Add", 2);
    for (int side = 0; side < terms.size(); side++) {
      String x = terms.get(side);
      List<Double> coefficients = new ArrayList<>();
      if (degree(terms.get(1 - side), x, coefficients, 3) == 3 && coefficients.size() == 1) {
        Activation gelu = Activations.geluTanh(scaled.factor().values()[0], coefficients.get(0));
        return new Gate(x, new Gated(outer, gelu, ONE));
      }
    }
    return null;
  }

  /** The power of x in a product of x and scalars, which are collected; NaN for anything else. */
  private double degree(String name, String x, List<Double> coefficients, int depth) {
    if (name.equals(x)) {
      return 1;
    }
    if (!Double.isNaN(scalar(name))) {
      coefficients.add(scalar(name));
      return 0;
    }
    List<String> power = operands(name, "Pow", 2);
    if (!power.isEmpty() && power.get(0).equals(x)) {
      double exponent = scalar(power.get(1));
      return exponent == 2 || exponent == 3 ? exponent : Double.NaN;
    }
    List<String> factors = operands(name, "Mul", 2);
    if (depth == 0 || factors.isEmpty()) {
      return Double.NaN;
    }
    return degree(factors.get(0), x, coefficients, depth - 1)
        + degree(factors.get(1), x, coefficients, depth - 1);
  }

  /** Returns k where the first tensor is k times the second, if scalings alone link them. */
  private @Nullable Constant ratio(String first, String second) {
    for (Multiple a : multiples(first, ONE, DEPTH)) {
      for (Multiple b : multiples(second, ONE, DEPTH)) {
        if (a.base().equals(b.base()) && b.factor().values()[0] != 0) {
          return Folding.DIVIDE.apply(budget, a.factor(), b.factor());
        }
      }
    }
    return null;
  }

  /** A multiple of a tensor as a multiple of itself, of what it scales, and so on. */
  private List<Multiple> multiples(String name, Constant factor, int depth) {
    List<Multiple> chain = new ArrayList<>(List.of(new Multiple(factor, name)));
    while (chain.size() <= depth) {
      Multiple end = last(chain);
      Multiple scaled = withScalar(end.base(), "Mul");
      List<String> quotient = operands(end.base(), "Div", 2);
      if (scaled != null) {
        chain.add(new Multiple(times(end.factor(), scaled.factor()), scaled.base()));
      } else if (!quotient.isEmpty() && !Double.isNaN(scalar(quotient.get(1)))) {
        Constant divisor = Constant.scalar(scalar(quotient.get(1)));
        chain.add(
            new Multiple(Folding.DIVIDE.apply(budget, end.factor(), divisor), quotient.get(0)));
      } else {
        break;
      }
    }
    return chain;
  }

  /** The two operands of a commutative node that has a scalar on either side. */
  private @Nullable Multiple withScalar(String name, String kind) {
    List<String> operands = operands(name, kind, 2);
    for (int side = 0; side < operands.size(); side++) {
      double scalar = scalar(operands.get(side));
      if (!Double.isNaN(scalar)) {
        return new Multiple(Constant.scalar(scalar), operands.get(1 - side));
      }
    }
    return null;
  }

  /** The inputs of the node behind a tensor; none unless it is of this kind and has no extras. */
  private List<String> operands(String name, String kind, int count) {
    Step step = producers.get(name);
    boolean fits =
        step != null
            && step.kind().equals(kind)
            && step.inputs().size() == count
            && step.outputs().size() == 1
            && step.attributes().isEmpty();
    return step != null && fits ? step.inputs() : List.of();
  }

  /** The value of an exact, finite constant that cannot change a shape by broadcasting, or NaN. */
  private double scalar(String name) {
    return constants.get(name) instanceof Constant c
            && c.isExact()
            && c.rank() <= 1
            && c.size() == 1
            && Double.isFinite(c.values()[0])
        ? c.values()[0]
        : Double.NaN;
  }

  private Constant times(Constant a, Constant b) {
    return Folding.MULTIPLY.apply(budget, a, b);
  }

  private static Multiple last(List<Multiple> chain) {
    return chain.get(chain.size() - 1);
  }
}
