package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.operator.activation.Gated;
import org.hexagondiff.onnx.spelling.GatedPolynomial;
import org.hexagondiff.onnx.spelling.KnownFormulas;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Recognises activations that exporters spell out in several nodes, such as GELU, SiLU, HardSwish
 * and Mish. One that is missed is still read, as a product, but is bounded less tightly.
 */
final class Spellings {
  /** The most nodes in one spelling. Each rounds in float32. */
  private static final int LONGEST = 12;

  /** The most tensors that are tried as its argument. */
  private static final int REACH = 24;

  private static final Set<String> ENDS = Set.of("Mul", "Div", "Reciprocal", "Add", "Sub");
  private static final Set<String> ARITHMETIC =
      Set.of("Add", "Sub", "Mul", "Div", "Neg", "Pow", "Reciprocal", "Identity");
  private static final Set<String> GATES =
      Set.of(
          "Erf",
          "Tanh",
          "Sigmoid",
          "Exp",
          "Softplus",
          "Abs",
          "Relu",
          "HardSigmoid",
          "Clip",
          "Min",
          "Max");

  private final Map<String, Step> producers;
  private final Map<String, Value> constants;
  private final TensorReader tensors;

  Spellings(Map<String, Step> producers, Map<String, Value> constants, TensorReader tensors) {
    this.producers = producers;
    this.constants = constants;
    this.tensors = tensors;
  }

  /** Returns a step to take this one's place, or null if it ends no activation. */
  @Nullable Step recognise(Step step) {
    if (!ENDS.contains(step.kind()) || step.outputs().size() != 1) {
      return null;
    }
    String result = step.outputs().get(0);
    List<String> bases = bases(result);
    for (String base : bases) {
      try {
        Map<String, GatedPolynomial> known = new HashMap<>(Map.of(base, GatedPolynomial.X));
        GatedPolynomial formula = formula(result, known, bases);
        Gated activation = formula == null ? null : KnownFormulas.match(formula);
        if (activation != null) {
          return step.replacedBy(activation, base);
        }
      } catch (Refusal unfit) {
        // The nodes are then lowered one by one, which names whatever is wrong with them.
        return null;
      }
    }
    return null;
  }

  /** The computed tensors from which elementwise nodes lead here, the nearest first. */
  private List<String> bases(String result) {
    List<String> found = new ArrayList<>(List.of(result));
    boolean gated = false;
    for (int i = 0; i < found.size() && found.size() < REACH; i++) {
      Step step = producers.get(found.get(i));
      if (step != null && (ARITHMETIC.contains(step.kind()) || GATES.contains(step.kind()))) {
        gated |= GATES.contains(step.kind());
        for (String input : step.inputs().subList(0, Math.min(3, step.inputs().size()))) {
          if (!input.isEmpty()
              && !(constants.get(input) instanceof Constant)
              && !found.contains(input)) {
            found.add(input);
          }
        }
      }
    }
    return gated ? found : List.of();
  }

  /** The tensor as a function of the one that is known as x, or null. */
  private @Nullable GatedPolynomial formula(
      String name, Map<String, GatedPolynomial> known, List<String> reach) {
    if (constants.get(name) instanceof Constant c) {
      // A constant of higher rank could change the shape by broadcasting.
      boolean fits = c.isExact() && c.drift() == 0 && c.rank() <= 1 && c.size() == 1;
      return fits && Double.isFinite(c.at(0)) ? GatedPolynomial.of(c.at(0)) : null;
    }
    Step step = producers.get(name);
    if (known.containsKey(name)
        || step == null
        || !reach.contains(name)
        || step.outputs().size() != 1) {
      return known.get(name);
    }
    if (!ARITHMETIC.contains(step.kind()) && !GATES.contains(step.kind())) {
      return null;
    }
    List<GatedPolynomial> operands = new ArrayList<>();
    for (String input : step.inputs()) {
      GatedPolynomial operand = formula(input, known, reach);
      if (operand == null) {
        return null;
      }
      operands.add(operand);
    }
    Attributes attributes = tensors.attributes(step.attributes());
    GatedPolynomial formula = applied(step.kind(), operands, attributes);
    attributes.requireAllRead();
    if (formula == null || !formula.isTame() || known.size() > LONGEST) {
      return null;
    }
    known.put(name, formula);
    return formula;
  }

  private static @Nullable GatedPolynomial applied(
      String kind, List<GatedPolynomial> operands, Attributes attributes) {
    if (operands.size() == 1) {
      return applied(kind, operands.get(0), attributes);
    }
    if (operands.size() == 3 && kind.equals("Clip")) {
      return operands.get(0).clipped(operands.get(1).number(), operands.get(2).number());
    }
    return operands.size() == 2 ? applied(kind, operands.get(0), operands.get(1)) : null;
  }

  private static @Nullable GatedPolynomial applied(
      String kind, GatedPolynomial x, Attributes attributes) {
    return switch (kind) {
      case "Identity" -> x;
      case "Neg" -> x.negated();
      case "Reciprocal" -> x.reciprocal();
      case "Clip" ->
          x.clipped(
              attributes.number("min", Float.NEGATIVE_INFINITY),
              attributes.number("max", Float.POSITIVE_INFINITY));
      case "HardSigmoid" -> {
        double alpha = attributes.number("alpha", 0.2f);
        double beta = attributes.number("beta", 0.5f);
        GatedPolynomial scaled =
            Double.isFinite(alpha + beta) ? x.times(GatedPolynomial.of(alpha)) : null;
        GatedPolynomial line = scaled == null ? null : scaled.plus(GatedPolynomial.of(beta));
        yield line == null ? null : line.clipped(0, 1);
      }
      default -> x.through(kind);
    };
  }

  private static @Nullable GatedPolynomial applied(
      String kind, GatedPolynomial a, GatedPolynomial b) {
    GatedPolynomial varying = Double.isNaN(b.number()) ? b : a;
    double limit = Double.isNaN(b.number()) ? a.number() : b.number();
    return switch (kind) {
      case "Add" -> a.plus(b);
      case "Sub" -> a.plus(b.negated());
      case "Mul" -> a.times(b);
      case "Div" -> {
        GatedPolynomial inverse = b.reciprocal();
        yield inverse == null ? null : a.times(inverse);
      }
      case "Pow" -> {
        GatedPolynomial square = a.times(a);
        yield square == null || b.number() == 2 ? square : b.number() == 3 ? square.times(a) : null;
      }
      case "Max" -> varying.clipped(limit, Double.POSITIVE_INFINITY);
      case "Min" -> varying.clipped(Double.NEGATIVE_INFINITY, limit);
      default -> null;
    };
  }
}
