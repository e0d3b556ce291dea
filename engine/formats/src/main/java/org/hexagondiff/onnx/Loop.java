package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** A Loop or a Scan, which can be written out as a graph once its number of rounds is known. */
final class Loop {
  private final boolean scans;
  private final List<String> inputs;
  private final List<String> outputs;
  private final Wire.Graph body;
  private final String prefix;
  private final int opset;

  /** The values that each round hands to the next. */
  private final int carried;

  private final int[] inputAxes;
  private final int[] inputsReversed;
  private final int[] outputAxes;
  private final int[] outputsReversed;

  Loop(Step step, int opset, TensorReader tensors) {
    Attributes attributes = tensors.attributes(step.attributes());
    this.opset = opset;
    scans = step.operator() == Subgraphs.SCAN;
    body = attributes.get("body", Wire.Attribute.class).getGraph();
    inputs = step.inputs().subList(0, step.inputs().size() - Subgraphs.captured(body).size());
    outputs = step.outputs();
    prefix = outputs.stream().filter(name -> !name.isEmpty()).findFirst().orElse("") + "#";
    if (scans && opset < 9) {
      throw new Refusal("the Scan of opset 8 is not supported");
    }
    int scanned = scans ? attributes.integer("num_scan_inputs") : 0;
    carried = inputs.size() - (scans ? scanned : 2);
    int gathered = body.getOutputCount() - carried - (scans ? 0 : 1);
    if ((scans && scanned < 1)
        || carried < 0
        || gathered < 0
        || body.getInputCount() != inputs.size()
        || outputs.size() > carried + gathered) {
      throw new Refusal("its inputs and outputs do not fit those of its body");
    }
    inputAxes = perTensor(attributes, "scan_input_axes", scanned);
    inputsReversed = perTensor(attributes, "scan_input_directions", scanned);
    outputAxes = perTensor(attributes, "scan_output_axes", gathered);
    outputsReversed = perTensor(attributes, "scan_output_directions", gathered);
    attributes.requireAllRead();
  }

  private int[] perTensor(Attributes attributes, String name, int count) {
    int[] values = scans ? attributes.integers(name, new int[count]) : new int[count];
    if (values.length != count
        || (name.endsWith("directions") && Arrays.stream(values).anyMatch(v -> v != 0 && v != 1))) {
      throw Attributes.unsupported(name, Arrays.toString(values));
    }
    return values;
  }

  boolean scans() {
    return scans;
  }

  /** The name of a Loop's greatest number of rounds; empty if it has none. */
  String limit() {
    return inputs.get(0);
  }

  /** The name of a Loop's first condition; empty if it has none. */
  String condition() {
    return inputs.get(1);
  }

  /** The length of what a Scan reads. */
  int length(Function<String, Value> values) {
    int length = -1;
    for (int k = 0; k < inputAxes.length; k++) {
      int[] shape = values.apply(inputs.get(carried + k)).shape();
      int own = shape[Shapes.axis(inputAxes[k], shape.length)];
      if (k > 0 && own != length) {
        throw new Refusal("its inputs have the lengths " + length + " and " + own);
      }
      length = own;
    }
    return length;
  }

  /**
   * So many rounds of the loop.
   *
   * @param graph has the node's outputs, and reads what the node does
   * @param conditions for each round of a Loop, the name of its answer to whether another follows
   */
  record Unrolled(Wire.Graph graph, List<String> conditions) {}

  Unrolled unrolled(long rounds, Copier copier) {
    Wire.Graph.Builder graph = Wire.Graph.newBuilder();
    Copier.Scope shared = new Copier.Scope(prefix + "/", new HashMap<>(), null);
    for (Wire.Tensor tensor : body.getInitializerList()) {
      graph.addInitializer(tensor.toBuilder().setName(copier.define(shared, tensor.getName())));
    }
    int first = scans ? 0 : 2;
    List<String> state = inputs.subList(first, first + carried);
    List<String> conditions = new ArrayList<>();
    List<List<String>> gathered = new ArrayList<>();
    for (long round = 0; round < rounds; round++) {
      copier.spend(1L + shared.names().size() + inputs.size() + body.getOutputCount(), 0);
      Copier.Scope scope =
          new Copier.Scope(prefix + round + "/", new HashMap<>(shared.names()), null);
      for (int k = 0; k < carried; k++) {
        scope.names().put(body.getInput(first + k).getName(), state.get(k));
      }
      if (scans) {
        addSlices(graph, scope, copier, round, rounds);
      } else {
        addCounter(graph, scope, copier, 0, Joins.integer("", round));
        addCounter(
            graph,
            scope,
            copier,
            1,
            Wire.Tensor.newBuilder().setType(ElementType.BOOL.code()).addInts(1));
      }
      copier.defineOutputs(scope, body.getNodeList(), Set.of());
      body.getNodeList().forEach(node -> graph.addNode(copier.copy(node, scope)));
      List<String> results = Subgraphs.outputs(body).stream().map(scope::of).toList();
      if (!scans) {
        conditions.add(results.get(0));
        results = results.subList(1, results.size());
      }
      state = results.subList(0, carried);
      gathered.add(results.subList(carried, results.size()));
    }
    for (int k = 0; k < outputs.size(); k++) {
      String output = outputs.get(k);
      graph.addOutput(Wire.Port.newBuilder().setName(output));
      if (!output.isEmpty() && k < carried) {
        graph.addNode(copier.counted(Copier.node("Identity", output, List.of(state.get(k)))));
      } else if (!output.isEmpty()) {
        addStack(graph, copier, gathered, k - carried, output);
      }
    }
    return new Unrolled(graph.build(), conditions);
  }

  /** A runtime gives the round's number and its condition the rank that the body declares. */
  private void addCounter(
      Wire.Graph.Builder graph,
      Copier.Scope scope,
      Copier copier,
      int input,
      Wire.Tensor.Builder value) {
    Wire.Port port = body.getInput(input);
    if (port.getType().getTensor().getShape().getDimensionCount() > 0) {
      value.addDims(1);
    }
    graph.addInitializer(value.setName(copier.define(scope, port.getName())));
  }

  private void addSlices(
      Wire.Graph.Builder graph, Copier.Scope scope, Copier copier, long round, long rounds) {
    for (int k = 0; k < inputAxes.length; k++) {
      String slice = copier.define(scope, body.getInput(carried + k).getName());
      String index = prefix + round + "#" + k;
      graph.addInitializer(
          Joins.integer(index, inputsReversed[k] == 1 ? rounds - 1 - round : round));
      Wire.Node.Builder gather =
          Copier.node("Gather", slice, List.of(inputs.get(carried + k), index));
      graph.addNode(copier.counted(gather.addAttribute(Joins.axis(inputAxes[k]))));
    }
  }

  /** Joins one result of every round along a new axis. */
  private void addStack(
      Wire.Graph.Builder graph, Copier copier, List<List<String>> results, int k, String output) {
    List<String> parts = new ArrayList<>();
    results.forEach(round -> parts.add(round.get(k)));
    if (outputsReversed[k] == 1) {
      Collections.reverse(parts);
    }
    new Joins(graph, copier, opset).stack(parts, outputAxes[k], output);
  }
}
