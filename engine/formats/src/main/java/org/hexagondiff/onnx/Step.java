package org.hexagondiff.onnx;

import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.OnnxOperators;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/**
 * A node with the operator that lowers it, which is null if there is none.
 *
 * @param kind the operator's name, after its domain unless that is ONNX's own
 * @param inputs the names read; an empty one is an omitted input
 */
record Step(
    String name,
    String kind,
    @Nullable OnnxOperator operator,
    List<String> inputs,
    List<String> outputs,
    List<Wire.Attribute> attributes) {

  static Step of(Wire.Node node) {
    String kind = kind(node);
    Subgraphs control = Subgraphs.find(kind);
    List<String> outputs = node.getOutputList();
    String name = node.getName().isEmpty() && !outputs.isEmpty() ? outputs.get(0) : node.getName();
    return new Step(
        Names.ofNode(name),
        kind,
        control != null ? control : OnnxOperators.find(kind),
        control != null ? control.inputs(node) : node.getInputList(),
        outputs,
        node.getAttributeList());
  }

  static String kind(Wire.Node node) {
    String domain = node.getDomain();
    return isStandard(domain) ? node.getOperator() : domain + "." + node.getOperator();
  }

  static boolean isStandard(String domain) {
    return domain.isEmpty() || domain.equals("ai.onnx");
  }

  /** A step that computes this one's outputs from a single tensor. */
  Step replacedBy(OnnxOperator replacement, String input) {
    return new Step(name, kind, replacement, List.of(input), outputs, List.of());
  }

  Refusal blame(Refusal refusal) {
    return new Refusal(
        Names.clean(kind) + " node " + Names.quoted(name) + ": " + refusal.getMessage(), refusal);
  }
}
