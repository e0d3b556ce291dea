package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.operator.Attributes;
import org.hexagondiff.onnx.operator.Call;
import org.hexagondiff.onnx.operator.Computed;
import org.hexagondiff.onnx.operator.Constant;
import org.hexagondiff.onnx.operator.Names;
import org.hexagondiff.onnx.operator.Value;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the nodes that one output needs: constants first, then all that the input flows through.
 */
final class Lowering {
  private final Map<String, Wire.Tensor> initializers = new HashMap<>();
  private final Map<String, Step> producers = new HashMap<>();
  private final Map<String, Value> values = new HashMap<>();
  private final int opset;
  private final TensorReader tensors;
  private final String outputName;
  private final List<Step> steps;
  private final String inputName;
  private final Computed input;
  private final GraphBuilder graph;

  Lowering(
      Wire.Graph stored,
      int opset,
      @Nullable String output,
      TensorReader tensors,
      MemoryBudget budget) {
    this.opset = opset;
    this.tensors = tensors;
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
    outputName = Ports.output(stored, producers, output);
    steps = Schedule.of(producers, outputName);
    Wire.Port port = Ports.input(stored, initializers.keySet(), steps);
    inputName = port.getName();
    requireNew(inputName);
    input = Ports.tensor(port);
    graph = new GraphBuilder(Names.clean(inputName), input.size(), budget);
  }

  Model model() {
    Refusal deferred = foldConstants();
    Map<String, Step> respelt = new HashMap<>(producers);
    Spellings spellings = new Spellings(producers, values, tensors, graph.budget());
    for (Step step : steps) {
      Step activation = spellings.recognise(step);
      if (activation != null) {
        respelt.put(step.outputs().get(0), activation);
      }
    }
    List<Step> needed = Schedule.of(respelt, outputName);
    Survey.requireSupported(needed, inputName);
    if (deferred != null) {
      throw deferred;
    }
    values.put(inputName, Call.entry(graph, Names.clean(inputName), input));
    for (Step step : needed) {
      if (!values.containsKey(step.outputs().get(0))) {
        lower(step);
      }
    }
    Value output = value(outputName);
    return new Model(
        graph.build(Call.exit(graph, Names.clean(outputName), output)),
        boxed(input.shape()),
        boxed(output.shape()),
        input.type().toString(),
        output.type().toString());
  }

  /** Returns the first failure instead of throwing it: unsupported operators are told first. */
  private @Nullable Refusal foldConstants() {
    Refusal first = null;
    for (Step step : steps) {
      try {
        boolean foldable = step.operator() != null;
        for (String name : step.inputs()) {
          boolean known = initializers.containsKey(name) || values.containsKey(name);
          foldable &= name.isEmpty() || (known && value(name) instanceof Constant);
        }
        if (foldable) {
          lower(step);
        }
      } catch (Refusal refusal) {
        first = first == null ? refusal : first;
      }
    }
    return first;
  }

  private void lower(Step step) {
    try {
      List<@Nullable Value> inputs = new ArrayList<>();
      for (String name : step.inputs()) {
        inputs.add(name.isEmpty() ? null : value(name));
      }
      Attributes attributes = tensors.attributes(step.attributes());
      Call call = new Call(graph, step.name(), opset, attributes, inputs, step.outputs().size());
      List<Value> outputs = call.run(Objects.requireNonNull(step.operator()));
      for (int i = 0; i < outputs.size(); i++) {
        if (!step.outputs().get(i).isEmpty()) {
          values.put(step.outputs().get(i), outputs.get(i));
        }
      }
    } catch (Refusal refusal) {
      throw step.blame(refusal);
    }
  }

  private Value value(String name) {
    Value value = values.get(name);
    if (value != null) {
      return value;
    }
    Wire.Tensor stored = initializers.remove(name);
    if (stored != null) {
      value = tensors.read(stored);
      values.put(name, value);
      return value;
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
    if (initializers.containsKey(name) || producers.containsKey(name)) {
      throw new Refusal("the name " + Names.quoted(name) + " is defined twice");
    }
  }

  private static List<Integer> boxed(int[] shape) {
    List<Integer> dimensions = new ArrayList<>();
    for (int dimension : shape) {
      dimensions.add(dimension);
    }
    return dimensions;
  }
}
