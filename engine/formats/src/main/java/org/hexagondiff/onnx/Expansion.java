package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a parsed file without its functions, and without the loops whose rounds the file states.
 * The length of a Scan or of any other Loop takes shapes, so {@link Subgraphs} writes those out.
 */
final class Expansion {
  /** The most nodes that are looked through between a stored number and its use. */
  private static final int COPIES = 8;

  private final Map<String, Wire.Tensor> initializers = new HashMap<>();
  private final Map<String, Wire.Node> producers = new HashMap<>();
  private final Copier copier = new Copier();
  private final int opset;
  private final TensorReader tensors;

  private Expansion(int opset, TensorReader tensors) {
    this.opset = opset;
    this.tensors = tensors;
  }

  static Wire.Graph of(Wire.Model model, int opset, TensorReader tensors) {
    Wire.Graph graph = Functions.inlined(model, opset);
    for (Wire.Node node : graph.getNodeList()) {
      if (isLoop(node)) {
        Wire.Graph.Builder result = graph.toBuilder().clearNode().clearInitializer();
        new Expansion(opset, tensors).add(graph, result);
        return result.build();
      }
    }
    return graph;
  }

  private static boolean isLoop(Wire.Node node) {
    return node.getOperator().equals("Loop") && Step.isStandard(node.getDomain());
  }

  private void add(Wire.Graph graph, Wire.Graph.Builder into) {
    note(graph);
    into.addAllInitializer(graph.getInitializerList());
    for (Wire.Node node : graph.getNodeList()) {
      Wire.Graph unrolled = isLoop(node) ? unrolled(node) : null;
      if (unrolled != null) {
        add(unrolled, into);
      } else if (!addJoinedList(node, into)) {
        into.addNode(node);
      }
    }
  }

  /** PyTorch gathers a loop's results in a list, which starts empty and is joined at the end. */
  private boolean addJoinedList(Wire.Node join, Wire.Graph.Builder into) {
    if (!Step.kind(join).equals("ConcatFromSequence")
        || join.getInputCount() != 1
        || join.getOutputCount() != 1) {
      return false;
    }
    List<String> items = new ArrayList<>();
    Wire.Node node = producers.get(join.getInput(0));
    while (node != null && node.getAttributeCount() == 0 && extendsList(node)) {
      copier.spend(1, 0);
      items.addAll(node.getInputList().subList(1, node.getInputCount()));
      node = producers.get(node.getInput(0));
    }
    if (node == null || !Step.kind(node).equals("SequenceEmpty")) {
      return false;
    }
    Collections.reverse(items);
    try {
      Attributes attributes = tensors.attributes(join.getAttributeList());
      Joins joins = new Joins(into, copier, opset);
      if (attributes.flag("new_axis", false)) {
        joins.stack(items, attributes.integer("axis"), join.getOutput(0));
      } else {
        joins.concatenate(items, attributes.integer("axis"), join.getOutput(0));
      }
      attributes.requireAllRead();
      return true;
    } catch (Refusal refusal) {
      throw Step.of(join).blame(refusal);
    }
  }

  /** Whether a node passes its first input on, with at most one item at the end. */
  private static boolean extendsList(Wire.Node node) {
    return Step.kind(node).equals(node.getInputCount() == 1 ? "Identity" : "SequenceInsert")
        && (node.getInputCount() == 1 || node.getInputCount() == 2);
  }

  private void note(Wire.Graph graph) {
    graph.getInitializerList().forEach(tensor -> initializers.put(tensor.getName(), tensor));
    for (Wire.Node node : graph.getNodeList()) {
      node.getOutputList().forEach(name -> producers.put(name, node));
    }
  }

  /** Null unless the loop's limit is stored, and each of its conditions is stored as true. */
  private Wire.@Nullable Graph unrolled(Wire.Node node) {
    try {
      Loop loop = new Loop(Step.of(node), opset, tensors);
      double rounds = stored(loop.limit(), ElementType.INT64);
      if (!(rounds >= 0 && rounds <= ModelLimits.NODES)
          || !(loop.condition().isEmpty() || isTrue(loop.condition()))) {
        return null;
      }
      Loop.Unrolled unrolled = loop.unrolled((long) rounds, copier);
      note(unrolled.graph());
      if (unrolled.conditions().stream().allMatch(this::isTrue)) {
        return unrolled.graph();
      }
      // The loop may end sooner, so its outputs are not those of these rounds.
      node.getOutputList().forEach(producers::remove);
      return null;
    } catch (Refusal refusal) {
      return null; // The lowering gives the reason, if an output needs this loop.
    }
  }

  private boolean isTrue(String name) {
    return stored(name, ElementType.BOOL) == 1;
  }

  /** The one number of this type that the file stores for a tensor, or else NaN. */
  private double stored(String name, ElementType type) {
    String source = name;
    for (int i = 0; i < COPIES; i++) {
      Wire.Node node = producers.get(source);
      Wire.Tensor tensor = initializers.get(source);
      String kind = node == null ? "" : Step.kind(node);
      if (node != null && kind.equals("Constant") && node.getAttributeCount() == 1) {
        tensor = node.getAttribute(0).getTensor();
      }
      if (tensor != null && tensor.getType() == type.code()) {
        Constant value = tensors.read(tensor);
        return value.size() == 1 ? value.at(0) : Double.NaN;
      }
      if (node == null || !kind.equals("Identity") || node.getInputCount() != 1) {
        break;
      }
      source = node.getInput(0);
    }
    return Double.NaN;
  }
}
