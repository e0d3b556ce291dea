package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.Names;

/** Puts the body of each of a model's own functions in the place of every call to it. */
final class Functions {
  /**
   * The opsets from which the same node means something else. Every other change of an operator
   * adds or drops an input or an attribute, which the lowering then refuses.
   */
  private static final Map<String, Integer> REDEFINED =
      Map.of(
          "Softmax", 13,
          "LogSoftmax", 13,
          "Hardmax", 13,
          "Resize", 11,
          "OneHot", 11,
          "Scan", 9,
          "AveragePool", 19,
          "GroupNormalization", 21);

  private final Map<List<String>, Wire.Function> functions = new HashMap<>();

  /** onnxruntime runs the last function of a name, whichever overload a node calls. */
  private final Map<List<String>, Wire.Function> lastOverloads = new HashMap<>();

  private final Set<List<String>> open = new HashSet<>();
  private final Copier copier = new Copier();
  private final int opset;
  private int calls;

  private Functions(Wire.Model model, int opset) {
    this.opset = opset;
    for (Wire.Function function : model.getFunctionList()) {
      List<String> key = key(function.getDomain(), function.getName(), function.getOverload());
      lastOverloads.put(key.subList(0, 2), function);
      if (functions.put(key, function) != null) {
        throw new Refusal("the function " + Names.quoted(function.getName()) + " is defined twice");
      }
    }
  }

  /** The model's graph with no call left in it. */
  static Wire.Graph inlined(Wire.Model model, int opset) {
    return model.getFunctionCount() == 0
        ? model.getGraph()
        : new Functions(model, opset).inlined(model.getGraph(), 1);
  }

  private static List<String> key(String domain, String name, String overload) {
    return List.of(Step.isStandard(domain) ? "" : domain, name, overload);
  }

  private Wire.Graph inlined(Wire.Graph graph, int depth) {
    if (depth > ModelLimits.NESTING) {
      throw ModelLimits.tooDeep();
    }
    Wire.Graph.Builder result = graph.toBuilder().clearNode();
    graph.getNodeList().forEach(node -> add(node, result, depth));
    return result.build();
  }

  private void add(Wire.Node given, Wire.Graph.Builder into, int depth) {
    Wire.Node.Builder node = given.toBuilder();
    for (int a = 0; a < node.getAttributeCount(); a++) {
      Wire.Attribute attribute = node.getAttribute(a);
      if (attribute.hasGraph()) {
        copier.spend(attribute.getGraph().getNodeCount(), 0);
        node.setAttribute(
            a, attribute.toBuilder().setGraph(inlined(attribute.getGraph(), depth + 1)));
      }
    }
    List<String> key = key(node.getDomain(), node.getOperator(), node.getOverload());
    Wire.Function function = functions.get(key);
    if (function == null) {
      into.addNode(node);
      return;
    }
    Step call = Step.of(given);
    List<Wire.Node> body;
    try {
      requireCallable(call, function);
      if (!isSameBody(function, Objects.requireNonNull(lastOverloads.get(key.subList(0, 2))))) {
        throw Attributes.disputed("a call of an overload that differs from the last of its name");
      }
      if (!open.add(key)) {
        throw new Refusal("the function calls itself");
      }
      if (open.size() > ModelLimits.CALLS) {
        throw new Refusal("calls are nested more than " + ModelLimits.CALLS + " deep, the limit");
      }
      body = body(function, node.build(), call.name() + "#" + ++calls + "/");
    } catch (Refusal refusal) {
      throw call.blame(refusal);
    }
    body.forEach(inner -> add(inner, into, depth));
    open.remove(key);
  }

  private static boolean isSameBody(Wire.Function a, Wire.Function b) {
    return a.getOverload().equals(b.getOverload())
        || a.toBuilder().setOverload(b.getOverload()).build().equals(b);
  }

  private void requireCallable(Step call, Wire.Function function) {
    String domain = function.getDomain();
    if (call.operator() != null
        && (Step.isStandard(domain)
            || domain.equals("ai.onnx.ml")
            || domain.equals("com.microsoft"))) {
      throw Attributes.disputed("a function with the name of a runtime's own operator");
    }
    if (call.inputs().size() > function.getInputCount()
        || call.outputs().size() > function.getOutputCount()) {
      throw new Refusal("it has more inputs or outputs than its function");
    }
    for (Wire.Opset own : function.getOpsetList()) {
      if (Step.isStandard(own.getDomain()) && own.getVersion() != opset) {
        requireSameMeaning(function.getNodeList(), own.getVersion());
      }
    }
  }

  /** onnxruntime reads a function under the model's opset, and the standard under its own. */
  private void requireSameMeaning(List<Wire.Node> body, long version) {
    for (Wire.Node node : body) {
      int since = REDEFINED.getOrDefault(node.getOperator(), 0);
      if (Step.isStandard(node.getDomain()) && (version < since) != (opset < since)) {
        throw Attributes.disputed(
            node.getOperator() + " of opset " + version + " in a model of opset " + opset);
      }
      node.getAttributeList().forEach(a -> requireSameMeaning(a.getGraph().getNodeList(), version));
    }
  }

  private List<Wire.Node> body(Wire.Function function, Wire.Node call, String prefix) {
    copier.spend(
        1L
            + function.getInputCount()
            + function.getAttributeCount()
            + function.getPresetCount()
            + function.getOpsetCount(),
        prefix.length());
    Copier.Scope scope = new Copier.Scope(prefix, new HashMap<>(), attributes(function, call));
    for (int i = 0; i < function.getInputCount(); i++) {
      scope.names().put(function.getInput(i), i < call.getInputCount() ? call.getInput(i) : "");
    }
    // A result takes the call's name for it, unless it has a name already.
    Set<String> results = new HashSet<>();
    for (int i = 0; i < call.getOutputCount(); i++) {
      if (!call.getOutput(i).isEmpty()
          && scope.names().putIfAbsent(function.getOutput(i), call.getOutput(i)) == null) {
        results.add(function.getOutput(i));
      }
    }
    copier.defineOutputs(scope, function.getNodeList(), results);
    List<Wire.Node> body = new ArrayList<>();
    function.getNodeList().forEach(node -> body.add(copier.copy(node, scope)));
    for (int i = 0; i < call.getOutputCount(); i++) {
      String result = scope.of(function.getOutput(i));
      if (!call.getOutput(i).isEmpty() && !result.equals(call.getOutput(i))) {
        body.add(copier.counted(Copier.node("Identity", call.getOutput(i), List.of(result))));
      }
    }
    return body;
  }

  private static Map<String, Wire.Attribute> attributes(Wire.Function function, Wire.Node call) {
    Map<String, Wire.Attribute> values = new HashMap<>();
    function.getPresetList().forEach(preset -> values.put(preset.getName(), preset));
    Set<String> unset = new HashSet<>(values.keySet());
    unset.addAll(function.getAttributeList());
    for (Wire.Attribute given : call.getAttributeList()) {
      if (!unset.remove(given.getName())) {
        throw new Refusal(
            "the attribute " + Names.quoted(given.getName()) + " is unknown or given twice");
      }
      values.put(given.getName(), given);
    }
    return values;
  }
}
