package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.InputPorts;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.Outline;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;

/** Turns an ONNX file into an outline. */
final class OutlineReader implements Outline.Source {
  private final Wire.Graph stored;
  private final List<DeclaredInput> inputs;
  private final Map<String, Long> opsets = new HashMap<>();
  private final int opset;
  private final TensorReader tensors;
  private final MemoryBudget budget;

  OutlineReader(Wire.Model model, int opset, TensorReader tensors, MemoryBudget budget) {
    this.opset = opset;
    this.tensors = tensors;
    this.budget = budget;
    stored = Expansion.of(model, opset, tensors);
    inputs = Ports.declaredInputs(stored);
    for (Wire.Opset named : model.getOpsetList()) {
      opsets.put(Step.isStandard(named.getDomain()) ? "" : named.getDomain(), named.getVersion());
    }
  }

  @Override
  public List<DeclaredInput> inputs() {
    return inputs;
  }

  @Override
  public Outline read(Choices choices, Map<String, List<Integer>> usual) {
    budget.restart();
    List<Wire.Port> outputs = new ArrayList<>(stored.getOutputList());
    String asked = choices.output();
    if (asked != null) {
      outputs.removeIf(port -> !port.getName().equals(asked));
      if (outputs.isEmpty()) {
        throw new Refusal("no output is named " + Names.quoted(asked));
      }
    }
    Set<String> names = new HashSet<>();
    inputs.forEach(input -> names.add(input.name()));
    InputPorts ports = new InputPorts(inputs, names, names, choices, usual, budget);
    List<Outline.End> free = new ArrayList<>();
    boolean dynamic = false;
    for (ModelPort port : ports.described()) {
      dynamic |= !port.dynamic().isEmpty();
      if (port.use() == ModelPort.Use.FREE) {
        free.add(new Outline.End(port.name(), port.type(), port.shape(), true, GraphBuilder.INPUT));
      }
    }

    GraphBuilder graph = ports.graph();
    graph.startOutline();
    Lowering lowering = new Lowering(stored, opset, tensors, true);
    FreeIntegers integers = new FreeIntegers(lowering, dynamic);
    OpenLowering open = new OpenLowering(stored, lowering, graph, opsets, integers);
    open.lower(ports.values(graph), outputs.stream().map(Wire.Port::getName).toList());
    List<Outline.End> ends = new ArrayList<>();
    for (Wire.Port port : outputs) {
      String name = port.getName();
      Value value = lowering.value(name);
      int tensor = NodeBuilder.exit(graph, Names.clean(name), value);
      ends.add(
          open.isShaped(name)
              ? new Outline.End(name, value.type().toString(), shape(value), true, tensor)
              : new Outline.End(name, "", List.of(), false, tensor));
    }
    return new Outline(
        graph.nodes(),
        free,
        ends,
        integers.tables,
        List.copyOf(integers.conditions),
        open.written());
  }

  private static List<Integer> shape(Value value) {
    return Arrays.stream(value.shape()).boxed().toList();
  }
}
