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

/** If, on a condition that is known at load. {@link Lowering} lowers the branch that it takes. */
enum Branches implements OnnxOperator {
  IF;

  @Override
  public Value lower(NodeCall call) {
    throw new IllegalStateException("a branch is lowered as a graph");
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.contains(0) ? "on a computed condition" : null;
  }

  /** The condition, and then all that either branch reads from outside. */
  static List<String> inputs(Wire.Node node) {
    List<String> names =
        new ArrayList<>(List.of(node.getInputCount() == 1 ? node.getInput(0) : ""));
    node.getAttributeList().forEach(attribute -> names.addAll(captured(attribute.getGraph())));
    return names;
  }

  static Set<String> captured(Wire.Graph body) {
    Set<String> names = new LinkedHashSet<>();
    for (Wire.Node node : body.getNodeList()) {
      names.addAll(node.getInputList());
      node.getAttributeList().forEach(attribute -> names.addAll(captured(attribute.getGraph())));
    }
    body.getOutputList().forEach(port -> names.add(port.getName()));
    body.getNodeList().forEach(node -> node.getOutputList().forEach(names::remove));
    body.getInitializerList().forEach(tensor -> names.remove(tensor.getName()));
    body.getInputList().forEach(port -> names.remove(port.getName()));
    names.remove("");
    return names;
  }

  static Wire.Graph taken(Step step, Value condition, TensorReader tensors) {
    if (!(condition instanceof Constant known) || known.size() != 1 || known.drift() > 0) {
      throw new Refusal("the condition must be a single constant");
    }
    Attributes attributes = tensors.attributes(step.attributes());
    Wire.Graph yes = attributes.get("then_branch", Wire.Attribute.class).getGraph();
    Wire.Graph no = attributes.get("else_branch", Wire.Attribute.class).getGraph();
    attributes.requireAllRead();
    Wire.Graph body = known.at(0) != 0 ? yes : no;
    if (body.getOutputCount() != step.outputs().size()) {
      throw new Refusal(
          "its branch has " + body.getOutputCount() + " outputs, not " + step.outputs().size());
    }
    return body;
  }
}
