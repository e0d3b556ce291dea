package org.hexagondiff.onnx.operator.recurrent;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Gates;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.operator.activation.Parametric;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Value;

/** One of a recurrent layer's activations, with its two numbers. */
record GateFunction(Parametric activation, double alpha, double beta) implements Gates.Function {
  /** For the others, ONNX has no default or onnxruntime takes another. */
  private static final Map<Parametric, GateFunction> AGREED_DEFAULTS =
      Map.of(
          Parametric.LEAKY_RELU, new GateFunction(Parametric.LEAKY_RELU, 0.01f, 0),
          Parametric.ELU, new GateFunction(Parametric.ELU, 1, 0),
          Parametric.HARD_SIGMOID, new GateFunction(Parametric.HARD_SIGMOID, 0.2f, 0.5f));

  private static final Set<Parametric> NOT_FOR_GATES =
      Set.of(
          Parametric.CELU,
          Parametric.SELU,
          Parametric.SWISH,
          Parametric.SHRINK,
          Parametric.PARAMETRIC_SOFTPLUS);

  /** Reads the functions of all directions. Those that take numbers consume them in turn. */
  static List<GateFunction> read(Attributes attributes, List<String> usual, int directions) {
    int count = directions * usual.size();
    String[] names =
        attributes.has("activations")
            ? attributes.get("activations", String[].class)
            : Collections.nCopies(directions, usual).stream()
                .flatMap(List::stream)
                .toArray(String[]::new);
    // The default of a plain RNN names two, whatever the direction.
    boolean plain = usual.size() == 1;
    if (names.length != count && !(plain && names.length == 2)) {
      throw new Refusal("it names " + names.length + " activations instead of " + count);
    }
    Deque<Double> alphas = numbers(attributes, "activation_alpha");
    Deque<Double> betas = numbers(attributes, "activation_beta");
    List<GateFunction> functions = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Parametric activation = Parametric.named(names[i]);
      if (activation == null || NOT_FOR_GATES.contains(activation)) {
        throw Attributes.unsupported("activations", names[i]);
      }
      if (plain && i == 1 && activation.arity > functions.get(0).activation.arity) {
        throw Attributes.disputed("a second direction whose activation takes more numbers");
      }
      GateFunction otherwise = plain ? null : AGREED_DEFAULTS.get(activation);
      if (otherwise == null
          && ((activation.arity > 0 && alphas.isEmpty())
              || (activation.arity > 1 && betas.isEmpty()))) {
        throw Attributes.disputed("the default of " + activation.title + "'s numbers");
      }
      double alpha = otherwise == null ? 0 : otherwise.alpha;
      double beta = otherwise == null ? 0 : otherwise.beta;
      functions.add(
          new GateFunction(
              activation,
              activation.arity > 0 && !alphas.isEmpty() ? alphas.remove() : alpha,
              activation.arity > 1 && !betas.isEmpty() ? betas.remove() : beta));
    }
    return functions;
  }

  private static Deque<Double> numbers(Attributes attributes, String name) {
    Deque<Double> numbers = new ArrayDeque<>();
    for (float number : attributes.has(name) ? attributes.get(name, float[].class) : new float[0]) {
      numbers.add((double) number);
    }
    return numbers;
  }

  @Override
  public Computed of(NodeBuilder node, Value x) {
    return activation.of(node, node.real(x), alpha, beta);
  }
}
