package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * If, Loop and Scan, where all that steers them is known at load. Each stands for one graph, which
 * {@link Lowering} lowers in its place.
 */
enum Subgraphs implements OnnxOperator {
  IF,
  LOOP,
  SCAN;

  /** What is known around a node. */
  interface Surroundings {
    Value value(String name);

    /** Lowers what these tensors of an inner graph need, and returns them. */
    List<Value> lower(Wire.Graph graph, List<String> names);
  }

  @Override
  public Value lower(NodeCall call) {
    throw new IllegalStateException("it is lowered as a graph");
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    if (this == IF && varying.contains(0)) {
      return "on a computed condition";
    }
    return this == LOOP && (varying.contains(0) || varying.contains(1))
        ? "of a computed length"
        : null;
  }

  static @Nullable Subgraphs find(String kind) {
    return switch (kind) {
      case "If" -> IF;
      case "Loop" -> LOOP;
      case "Scan" -> SCAN;
      default -> null;
    };
  }

  /** The node's own inputs, and then all that its graphs read from outside. */
  List<String> inputs(Wire.Node node) {
    boolean malformed = this == IF && node.getInputCount() != 1;
    List<String> names = new ArrayList<>(malformed ? List.of("") : node.getInputList());
    node.getAttributeList().forEach(attribute -> names.addAll(captured(attribute.getGraph())));
    return names;
  }

  static Set<String> captured(Wire.Graph body) {
    Set<String> names = new LinkedHashSet<>();
    for (Wire.Node node : body.getNodeList()) {
      names.addAll(node.getInputList());
      node.getAttributeList().forEach(attribute -> names.addAll(captured(attribute.getGraph())));
    }
    names.addAll(outputs(body));
    body.getNodeList().forEach(node -> node.getOutputList().forEach(names::remove));
    body.getInitializerList().forEach(tensor -> names.remove(tensor.getName()));
    body.getInputList().forEach(port -> names.remove(port.getName()));
    names.remove("");
    return names;
  }

  static List<String> outputs(Wire.Graph body) {
    return body.getOutputList().stream().map(Wire.Port::getName).toList();
  }

  /** The branch that an If takes. */
  static Wire.Graph taken(Step step, Value condition, TensorReader tensors) {
    Attributes attributes = tensors.attributes(step.attributes());
    Wire.Graph yes = attributes.get("then_branch", Wire.Attribute.class).getGraph();
    Wire.Graph no = attributes.get("else_branch", Wire.Attribute.class).getGraph();
    attributes.requireAllRead();
    Wire.Graph body = number(condition, "condition") != 0 ? yes : no;
    if (body.getOutputCount() != step.outputs().size()) {
      throw new Refusal(
          "its branch has " + body.getOutputCount() + " outputs, not " + step.outputs().size());
    }
    return body;
  }

  /** The rounds that a Loop or a Scan runs. */
  static Wire.Graph unrolled(Loop loop, Surroundings around, Copier copier) {
    long rounds = loop.scans() ? loop.length(around::value) : rounds(loop, around, copier);
    return loop.unrolled(rounds, copier).graph();
  }

  /** Follows the conditions of ever more rounds, until one of them or the limit ends the loop. */
  private static long rounds(Loop loop, Surroundings around, Copier copier) {
    boolean tests = !loop.condition().isEmpty();
    if (tests && number(around.value(loop.condition()), "condition") == 0) {
      return 0;
    }
    long limit =
        loop.limit().isEmpty()
            ? Long.MAX_VALUE
            : (long) number(around.value(loop.limit()), "number of rounds");
    for (long tried = 0; tried < limit - 1; ) {
      tried = Math.min(limit - 1, 4 * tried + 1);
      Loop.Unrolled some = loop.unrolled(tried, copier);
      List<Value> conditions = around.lower(some.graph(), some.conditions());
      for (int round = 0; round < tried; round++) {
        if (number(conditions.get(round), "condition") == 0) {
          if (!tests) {
            throw Attributes.disputed("a body that ends a Loop with no condition");
          }
          return round + 1L;
        }
      }
    }
    return Math.max(0, limit);
  }

  private static double number(Value value, String role) {
    if (!(value instanceof Constant known) || known.size() != 1 || known.drift() > 0) {
      throw new Refusal("the " + role + " must be a single constant");
    }
    return known.at(0);
  }
}
