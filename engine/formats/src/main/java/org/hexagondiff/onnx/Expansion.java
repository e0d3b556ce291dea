package org.hexagondiff.onnx;

import java.util.HashMap;
import java.util.Map;
import org.hexagondiff.graph.Refusal;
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
      if (unrolled == null) {
        into.addNode(node);
      } else {
        add(unrolled, into);
      }
    }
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
