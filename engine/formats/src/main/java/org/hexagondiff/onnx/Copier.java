package org.hexagondiff.onnx;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Copies the bodies of functions and loops under new names. A few bytes of a file can ask for any
 * number of copies, so all of them together are held to the limits of one model.
 */
final class Copier {
  private long nodes;
  private long fields;
  private long characters;

  /**
   * What one copy is made under.
   *
   * @param prefix leads the names that the body defines
   * @param names the new names of tensors. One that is missing belongs to an outer graph.
   * @param attributes what a function's references stand for; null outside a function
   */
  record Scope(
      String prefix, Map<String, String> names, @Nullable Map<String, Wire.Attribute> attributes) {
    String of(String name) {
      return name.isEmpty() ? name : names.getOrDefault(name, name);
    }
  }

  /** Gives a tensor of the body a new name, and returns that. */
  String define(Scope scope, String name) {
    spend(1, scope.prefix.length() + (long) name.length());
    String renamed = scope.prefix + name;
    scope.names.put(name, renamed);
    return renamed;
  }

  /** Names the nodes' outputs, but for those that {@code kept} lists. */
  void defineOutputs(Scope scope, List<Wire.Node> body, Set<String> kept) {
    for (Wire.Node node : body) {
      for (String name : node.getOutputList()) {
        if (!kept.contains(name)) {
          define(scope, name);
        }
      }
    }
  }

  Wire.Node copy(Wire.Node node, Scope scope) {
    Wire.Node.Builder copy = node.toBuilder().clearInput().clearOutput().clearAttribute();
    if (!node.getName().isEmpty()) {
      copy.setName(scope.prefix + node.getName());
    }
    node.getInputList().forEach(name -> copy.addInput(scope.of(name)));
    node.getOutputList().forEach(name -> copy.addOutput(scope.of(name)));
    for (Wire.Attribute attribute : node.getAttributeList()) {
      if (scope.attributes != null && !attribute.getReference().isEmpty()) {
        Wire.Attribute given = scope.attributes.get(attribute.getReference());
        if (given != null) {
          copy.addAttribute(given.toBuilder().setName(attribute.getName()));
        }
      } else if (attribute.hasGraph()) {
        copy.addAttribute(attribute.toBuilder().setGraph(copy(attribute.getGraph(), scope)));
      } else {
        copy.addAttribute(attribute);
      }
    }
    return counted(copy);
  }

  private Wire.Graph copy(Wire.Graph graph, Scope outer) {
    spend(outer.names.size() / 64, 0);
    Scope scope = new Scope(outer.prefix, new HashMap<>(outer.names), outer.attributes);
    Wire.Graph.Builder copy = Wire.Graph.newBuilder();
    for (Wire.Port port : graph.getInputList()) {
      copy.addInput(port.toBuilder().setName(define(scope, port.getName())));
    }
    for (Wire.Tensor tensor : graph.getInitializerList()) {
      copy.addInitializer(tensor.toBuilder().setName(define(scope, tensor.getName())));
    }
    defineOutputs(scope, graph.getNodeList(), Set.of());
    graph.getNodeList().forEach(node -> copy.addNode(copy(node, scope)));
    for (Wire.Port port : graph.getOutputList()) {
      spend(1, 0);
      copy.addOutput(port.toBuilder().setName(scope.of(port.getName())));
    }
    return copy.build();
  }

  static Wire.Node.Builder node(String operator, String output, List<String> inputs) {
    return Wire.Node.newBuilder().setOperator(operator).addOutput(output).addAllInput(inputs);
  }

  /** Builds a node that the file does not hold. */
  Wire.Node counted(Wire.Node.Builder node) {
    nodes++;
    spend(
        1L + node.getInputCount() + node.getOutputCount() + node.getAttributeCount(),
        node.getName().length());
    return node.build();
  }

  /** Counts what a copy is about to take. */
  void spend(long moreFields, long moreCharacters) {
    fields += moreFields;
    characters += moreCharacters;
    if (nodes > ModelLimits.NODES) {
      throw tooMany(ModelLimits.NODES + " nodes");
    }
    if (fields > ModelLimits.FIELDS) {
      throw tooMany(ModelLimits.FIELDS + " fields");
    }
    if (characters > ModelLimits.BYTES / 4) {
      throw tooMany(ModelLimits.BYTES / 4 + " characters of names");
    }
  }

  private static Refusal tooMany(String what) {
    return new Refusal(
        "written out, its functions and loops have more than " + what + ", the limit");
  }
}
