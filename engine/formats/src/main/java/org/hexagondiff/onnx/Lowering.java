package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.HalfRounding;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.InputPorts;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.activation.Gated;
import org.hexagondiff.onnx.operator.normalisation.Softmax;
import org.hexagondiff.onnx.token.TokenFlow;
import org.hexagondiff.onnx.token.TokenStep;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the nodes that some outputs need: constants first, then all that the input flows through.
 */
final class Lowering {
  /** The operators that make a softmax before them an inner one. */
  private static final Set<String> LAYERS =
      Set.of("MatMul", "Gemm", "Conv", "Einsum", "Mul", "com.microsoft.FusedMatMul");

  private final Map<String, Wire.Tensor> initializers = new HashMap<>();
  private final Map<String, Step> producers = new HashMap<>();
  private final Map<String, Value> values = new HashMap<>();
  private final Set<Step> done = Collections.newSetFromMap(new IdentityHashMap<>());
  private final TokenFlow tokens = new TokenFlow();
  private final NanHandling nans = new NanHandling();
  private final Set<String> recognised = new HashSet<>();
  private final boolean recognises;
  private final Origins origins;
  private final Copier copier;
  private final List<String> declaredOutputs = new ArrayList<>();
  final SessionInputs sessionInputs;
  private final int opset;
  private final TensorReader tensors;

  /** The first failure among the constants. Unsupported operators are told before it. */
  private @Nullable Refusal deferred;

  private Lookups lookups = new Lookups(Set.of());
  private @Nullable VariedTensor varied;
  private List<Step> order = List.of();
  private @Nullable SessionHalves halves;

  /** Unless it {@code recognises} them, spelt-out activations are lowered node by node. */
  Lowering(Wire.Graph stored, int opset, TensorReader tensors, boolean recognises) {
    this(stored, opset, tensors, recognises, new Origins(), new Copier());
  }

  private Lowering(
      Wire.Graph stored,
      int opset,
      TensorReader tensors,
      boolean recognises,
      Origins origins,
      Copier copier) {
    this.recognises = recognises;
    this.origins = origins;
    this.copier = copier;
    this.opset = opset;
    this.tensors = tensors;
    sessionInputs = new SessionInputs(stored);
    for (Wire.Tensor tensor : stored.getInitializerList()) {
      requireNew(tensor.getName());
      initializers.put(tensor.getName(), tensor);
    }
    for (Wire.Node node : stored.getNodeList()) {
      Step step = Step.of(node);
      for (String name : step.outputs()) {
        if (!name.isEmpty()) {
          requireNew(name);
          producers.put(name, step);
        }
      }
    }
    for (Wire.Port port : stored.getOutputList()) {
      declaredOutputs.add(port.getName());
    }
    DynamicSteps.fuse(producers);
  }

  Map<String, Step> producers() {
    return producers;
  }

  /** The names of the activations that were made of several nodes. */
  Set<String> recognised() {
    return recognised;
  }

  /** Whether the name is that of an initializer or of a node's output. */
  boolean defines(String name) {
    return initializers.containsKey(name) || producers.containsKey(name);
  }

  /** Adds the layers that lead from a model's own inputs to the outputs. */
  void lower(
      GraphBuilder graph, InputPorts inputs, @Nullable VariedTensor tensor, List<String> outputs) {
    lookups = new Lookups(inputs.sampled());
    varied = tensor;
    lower(graph, inputs.values(graph), outputs);
    if (tensor != null) {
      tensor.requireMoved();
    }
  }

  /** Adds the layers that lead from the inputs, of which some may be constants, to the outputs. */
  void lower(GraphBuilder graph, Map<String, Value> inputs, List<String> outputs) {
    List<Step> needed = prepare(graph, inputs, outputs);
    Set<String> varying = new HashSet<>(inputs.keySet());
    varying.removeIf(name -> !varies(name));
    SupportCheck.requireSupported(withUnknownsOfBranches(needed), varying);
    if (deferred != null) {
      throw deferred;
    }
    for (Step step : needed) {
      lower(graph, step);
    }
    for (String output : outputs) {
      value(output);
    }
    if (nans.mayHide()) {
      graph.noteTreatmentOfNan(nans.fingerprint(this));
    }
    graph.drawOn(List.of(), 0);
  }

  /** Folds the constants, and returns the steps that lead to the outputs, in order. */
  List<Step> prepare(GraphBuilder graph, Map<String, Value> inputs, List<String> outputs) {
    for (Map.Entry<String, Value> input : inputs.entrySet()) {
      requireNew(input.getKey());
      define(input.getKey(), input.getValue());
    }
    List<Step> steps = Schedule.of(producers, outputs);
    boolean known = steps.stream().allMatch(step -> step.operator() != null);
    boolean codes = known && steps.stream().anyMatch(s -> NodeGraph.is(s, NodeGraph.DEQUANTISE));
    deferred = foldConstants(graph, codes ? sessionInputs.beforeRun(steps) : steps);
    if (deferred == null
        && (codes || (known && steps.stream().anyMatch(SessionSlips::mayConcern)))) {
      // The standard's reading only notes where a session would depart from it.
      boolean follows = graph.departures.backend() != Backend.STANDARD;
      NodeGraph nodes =
          new NodeGraph(follows ? producers : new HashMap<>(producers), declaredOutputs, this);
      new SessionRewrites(nodes, graph, opset, outputs).apply(sessionInputs, codes);
      steps = Schedule.of(producers, outputs);
      deferred = foldConstants(graph, steps);
    }
    order = steps;
    Map<String, Step> respelt = new HashMap<>(producers);
    Spellings spellings = new Spellings(producers, values, tensors);
    for (Step step : steps) {
      Step activation = recognises ? spellings.recognise(step) : null;
      if (activation != null && (varied == null || !varied.isWithin(activation, producers))) {
        respelt.put(step.outputs().get(0), activation);
      }
    }
    markInnerSoftmaxes(steps, respelt);
    return Schedule.of(respelt, outputs);
  }

  /** What onnxruntime does with a step's result, if that may be float16. */
  private HalfRounding halves(Step step) {
    boolean half = step.kind().equals("CastLike") || NodeGraph.casts(step, ElementType.FLOAT16);
    boolean computed = false;
    for (String input : step.inputs()) {
      computed |= varies(input);
      half |= has(input) && type(input) == ElementType.FLOAT16;
    }
    if (!half
        || !computed
        || step.outputs().isEmpty()
        || NodeGraph.is(step, NodeGraph.DEQUANTISE)
        || NodeGraph.is(step, NodeGraph.QUANTISE)) {
      return HalfRounding.ALWAYS;
    }
    if (halves == null) {
      halves = new SessionHalves(new NodeGraph(producers, declaredOutputs, this), order);
    }
    return halves.of(step);
  }

  @Nullable String variedName() {
    return varied == null ? null : varied.name;
  }

  /** The type of an input or a constant; null for what has not been lowered. */
  @Nullable ElementType knownType(String name) {
    Value value = lowered(name);
    return value == null ? null : value.type();
  }

  void define(String name, Value value) {
    values.put(name, value);
  }

  /** Whether a node's output has been lowered. */
  boolean has(String name) {
    return values.containsKey(name) || tokens.holds(name);
  }

  /** Whether a tensor has been lowered, and depends on an input. */
  boolean varies(String name) {
    return has(name) && !(values.get(name) instanceof Constant);
  }

  /** Adds the nodes with no operator in each branch that is known to be taken. */
  private List<Step> withUnknownsOfBranches(List<Step> steps) {
    List<Step> all = new ArrayList<>(steps);
    for (Step step : steps) {
      if (step.operator() == Subgraphs.IF
          && lowered(step.inputs().get(0)) instanceof Constant condition) {
        try {
          Wire.Graph body = Subgraphs.taken(step, condition, tensors);
          Lowering inner = new Lowering(body, opset, tensors, recognises, origins, copier);
          Schedule.of(inner.producers, Subgraphs.outputs(body)).stream()
              .filter(node -> node.operator() == null)
              .forEach(all::add);
        } catch (Refusal refusal) {
          throw step.blame(refusal);
        }
      }
    }
    return all;
  }

  /**
   * A softmax that later layers read gives no class probabilities, and is lowered as in attention.
   */
  private void markInnerSoftmaxes(List<Step> steps, Map<String, Step> respelt) {
    Set<String> inner = new HashSet<>();
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      boolean read = !Collections.disjoint(step.outputs(), inner);
      if (read || LAYERS.contains(step.kind())) {
        inner.addAll(step.inputs());
      }
      if (read && step.operator() == Softmax.PLAIN && !done.contains(step)) {
        respelt.put(
            step.outputs().get(0),
            new Step(
                step.name(),
                step.kind(),
                Softmax.INNER,
                step.inputs(),
                step.outputs(),
                step.attributes()));
      }
    }
  }

  /** The value of an initializer or of a tensor that was lowered; null for any other name. */
  @Nullable Value lowered(String name) {
    return initializers.containsKey(name) ? value(name) : values.get(name);
  }

  /** Returns the first failure instead of throwing it: unsupported operators are told first. */
  private @Nullable Refusal foldConstants(GraphBuilder graph, List<Step> steps) {
    Refusal first = null;
    for (Step step : steps) {
      try {
        boolean foldable = step.operator() != null;
        for (String name : step.inputs()) {
          boolean known = initializers.containsKey(name) || values.containsKey(name);
          foldable &= name.isEmpty() || (known && value(name) instanceof Constant);
        }
        if (foldable) {
          lower(graph, step);
        }
      } catch (Refusal refusal) {
        first = first == null ? refusal : first;
      }
    }
    return first;
  }

  void lower(GraphBuilder graph, Step step) {
    if (!done.add(step)) {
      return;
    }
    if (step.operator() instanceof Gated && !type(step.inputs().get(0)).isWide()) {
      // Each node of the spelling rounds its result, so they are no single activation.
      spellOut(graph, step.outputs().get(0));
      return;
    }
    if (step.operator() instanceof Gated gated) {
      recognised.add(gated.activation().name());
    }
    try {
      int first = graph.tensors();
      List<String> stored = origins.of(step.inputs());
      graph.departures.roundHalves(halves(step));
      List<@Nullable Value> outputs =
          step.operator() instanceof Subgraphs ? inner(graph, step) : run(graph, step, stored);
      graph.departures.roundHalves(HalfRounding.ALWAYS);
      nans.follow(step, graph, first);
      boolean weighs = lookups.weighs(step);
      for (int i = 0; i < Math.min(outputs.size(), step.outputs().size()); i++) {
        Value output = outputs.get(i);
        if (output != null && !step.outputs().get(i).isEmpty()) {
          if (weighs
              && output instanceof Constant rows
              && rows.type().isFloating()
              && rows.size() > 0) {
            graph.drawOn(stored, rows.drift());
            NodeBuilder node = new NodeBuilder(graph, step.name(), false);
            output = node.finished(node.computed(rows), rows.drift(), false);
          }
          if (varied != null && varied.name.equals(step.outputs().get(i))) {
            output = varied.moved(graph, output);
          }
          values.put(step.outputs().get(i), output);
          if (output instanceof Constant constant) {
            origins.note(step.outputs().get(i), constant, stored);
          }
        }
      }
    } catch (Refusal refusal) {
      throw step.blame(refusal);
    }
  }

  private void spellOut(GraphBuilder graph, String name) {
    Step step = producers.get(name);
    if (step != null && !values.containsKey(name) && !tokens.holds(name)) {
      step.inputs().forEach(input -> spellOut(graph, input));
      lower(graph, step);
    }
  }

  private List<@Nullable Value> run(GraphBuilder graph, Step step, List<String> stored) {
    OnnxOperator operator = Objects.requireNonNull(step.operator());
    if (tokens.takes(step.kind(), step.inputs())) {
      return tokens.lower(
          new TokenStep(
              graph,
              step.name(),
              step.kind(),
              opset,
              operator,
              () -> tensors.attributes(step.attributes()),
              step.inputs(),
              step.outputs(),
              stored),
          this::value);
    }
    List<@Nullable Value> inputs = new ArrayList<>();
    for (String name : step.inputs()) {
      inputs.add(name.isEmpty() ? null : value(name));
    }
    Attributes attributes = tensors.attributes(step.attributes());
    NodeCall call =
        new NodeCall(graph, step.name(), opset, attributes, inputs, step.outputs().size());
    return call.run(operator, stored);
  }

  /** Lowers the branch that an If takes, or the rounds of a loop. */
  private List<@Nullable Value> inner(GraphBuilder graph, Step step) {
    Subgraphs.Surroundings around =
        new Subgraphs.Surroundings() {
          @Override
          public Value value(String name) {
            return Lowering.this.value(name);
          }

          @Override
          public List<Value> lower(Wire.Graph body, List<String> names) {
            return names.stream().map(lowered(graph, body, names)::value).toList();
          }
        };
    Wire.Graph body =
        step.operator() == Subgraphs.IF
            ? Subgraphs.taken(step, value(step.inputs().get(0)), tensors)
            : Subgraphs.unrolled(new Loop(step, opset, tensors), around, copier);
    List<String> names = Subgraphs.outputs(body);
    Lowering inner = lowered(graph, body, names.stream().filter(name -> !name.isEmpty()).toList());
    List<@Nullable Value> outputs = new ArrayList<>();
    names.forEach(name -> outputs.add(name.isEmpty() ? null : inner.value(name)));
    return outputs;
  }

  private Lowering lowered(GraphBuilder graph, Wire.Graph body, List<String> outputs) {
    Map<String, Value> captured = new HashMap<>();
    for (String name : Subgraphs.captured(body)) {
      captured.put(name, value(name));
    }
    Lowering inner = new Lowering(body, opset, tensors, recognises, origins, copier);
    inner.lower(graph, captured, outputs);
    recognised.addAll(inner.recognised);
    return inner;
  }

  private ElementType type(String name) {
    return tokens.holds(name) ? tokens.type(name) : value(name).type();
  }

  Value value(String name) {
    if (tokens.holds(name) && !values.containsKey(name)) {
      values.put(name, tokens.ordered(name));
    }
    Value value = values.get(name);
    if (value != null) {
      return value;
    }
    Wire.Tensor stored = initializers.get(name);
    if (stored != null) {
      Constant constant = tensors.read(stored);
      values.put(name, constant);
      origins.note(name, constant, List.of());
      return constant;
    }
    Step step = producers.get(name);
    throw new Refusal(
        step == null
            ? "nothing defines " + Names.quoted(name) + " (sparse initializers are not supported)"
            : "the extra output "
                + Names.quoted(name)
                + " of "
                + step.kind()
                + " is not supported");
  }

  private void requireNew(String name) {
    if (defines(name)) {
      throw new Refusal("the name " + Names.quoted(name) + " is defined twice");
    }
  }
}
