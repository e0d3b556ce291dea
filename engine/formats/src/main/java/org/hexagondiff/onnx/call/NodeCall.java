package org.hexagondiff.onnx.call;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** One node being lowered: its inputs and attributes, and the graph to add to. */
public final class NodeCall extends NodeBuilder {
  public final int opset;
  public final Attributes attributes;
  public final int outputCount;
  private final List<@Nullable Value> inputs;
  private final boolean[] read;
  private final List<@Nullable Value> laterOutputs = new ArrayList<>();
  private final List<Constant> settings = new ArrayList<>();

  /** An omitted input is null. */
  public NodeCall(
      GraphBuilder graph,
      String name,
      int opset,
      Attributes attributes,
      List<@Nullable Value> inputs,
      int outputCount) {
    super(graph, name, areConstants(inputs));
    this.opset = opset;
    this.attributes = attributes;
    this.inputs = inputs;
    this.outputCount = outputCount;
    read = new boolean[inputs.size()];
  }

  private static boolean areConstants(List<@Nullable Value> inputs) {
    for (Value input : inputs) {
      if (input instanceof Computed) {
        return false;
      }
    }
    return !inputs.isEmpty();
  }

  /**
   * Lowers the node, and refuses it if the operator left an input or attribute unread.
   *
   * @param stored the file's tensors behind its constants
   * @return the outputs, of which one that the operator does not give is null
   */
  public List<@Nullable Value> run(OnnxOperator operator, List<String> stored) {
    double drift = 0;
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) instanceof Constant constant && operator.readsValuesOf(i)) {
        drift = drift == 0 ? constant.drift() : Constant.compounded(drift, constant.drift());
      }
    }
    graph.drawOn(stored, drift);
    List<@Nullable Value> outputs =
        new ArrayList<>(Collections.nCopies(operator.firstOutput(), null));
    outputs.add(operator.lower(this));
    outputs.addAll(laterOutputs);
    // Nothing is known of how a result depends on an exponent, a step or a limit that drifts.
    if (settings.stream().anyMatch(setting -> setting.drift() > 0)) {
      graph.drawOn(stored, Double.POSITIVE_INFINITY);
      drift = Double.POSITIVE_INFINITY;
    }
    for (int i = 0; i < outputs.size(); i++) {
      Value output = outputs.get(i);
      outputs.set(i, output == null ? null : finished(output, drift, operator.tracksDrift()));
    }
    attributes.requireAllRead();
    for (int i = 0; i < read.length; i++) {
      if (has(i) && !read[i]) {
        throw new Refusal("input " + (i + 1) + " is not supported in opset " + opset);
      }
    }
    return outputs;
  }

  /** Lowers this node as another operator on other inputs, of which a null one is omitted. */
  public Value apply(OnnxOperator operator, @Nullable Value... others) {
    return operator.lower(new NodeCall(graph, name, opset, attributes, Arrays.asList(others), 1));
  }

  /** The backend for which the model is being read. */
  public Backend backend() {
    return graph.departures.backend();
  }

  /** Notes that a backend computes this node in its own way. Returns whether this reading must. */
  public boolean departs(Backend other, String cause, @Nullable String cure) {
    graph.departures.note(other, new Departure(name, cause, cure));
    return backend() == other || backend().parent == other;
  }

  /** Gives the node its next output; null leaves one out. */
  public void addOutput(@Nullable Value output) {
    laterOutputs.add(output);
  }

  /** The positions of the inputs that depend on the network's. */
  public Set<Integer> varying() {
    Set<Integer> varying = new HashSet<>();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) instanceof Computed) {
        varying.add(i);
      }
    }
    return varying;
  }

  public int inputCount() {
    return inputs.size();
  }

  public boolean has(int index) {
    return index < inputs.size() && inputs.get(index) != null;
  }

  public Value value(int index) {
    Value value = index < inputs.size() ? inputs.get(index) : null;
    if (value == null) {
      throw new Refusal("input " + (index + 1) + " is missing");
    }
    read[index] = true;
    return value;
  }

  public @Nullable Value optional(int index) {
    return has(index) ? value(index) : null;
  }

  public Constant constant(int index) {
    if (value(index) instanceof Constant constant) {
      return constant;
    }
    throw new Refusal("input " + (index + 1) + " must be a constant");
  }

  /** A setting such as a scale. One that is computed in float32 counts as a runtime holds it. */
  public Constant exact(int index) {
    Constant constant = constant(index);
    if (constant.type() == ElementType.FLOAT32 && !(constant.isExact() && constant.fitsFloat32())) {
      constant = StepFunctions.apply(budget, constant, ElementType.FLOAT32, (j, value) -> value);
    }
    if (!constant.isExact()) {
      throw new Refusal(
          "input " + (index + 1) + " must be a stored constant, not a rounded result");
    }
    settings.add(constant);
    return constant;
  }

  public double scalar(int index) {
    double[] values = exact(index).values();
    if (values.length != 1) {
      throw new Refusal("input " + (index + 1) + " must be a single number");
    }
    return values[0];
  }

  /** Values past the range of an int are clamped. */
  public int[] integers(int index) {
    Constant constant = constant(index);
    if (constant.type().isFloating()) {
      throw new Refusal("input " + (index + 1) + " must hold integers");
    }
    if (constant.drift() > 0) {
      throw new Refusal("input " + (index + 1) + " depends on how a runtime rounds");
    }
    int[] integers = budget.ints(constant.size());
    for (int i = 0; i < integers.length; i++) {
      integers[i] = (int) constant.values()[i];
    }
    return integers;
  }

  /** Reads a list that was an attribute before some opset, and an input from then on. */
  public int[] integers(String attribute, int index, int since) {
    return opset < since ? attributes.integers(attribute) : integers(index);
  }

  public int[] integers(String attribute, int index, int since, int[] otherwise) {
    boolean given = opset < since ? attributes.has(attribute) : has(index);
    return given ? integers(attribute, index, since) : otherwise;
  }

  /** An input as a floating-point tensor of the graph. */
  public Computed real(int index) {
    return real(value(index));
  }
}
