package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.InputPorts;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.ModelPort.Use;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/** Describes the inputs and outputs of an ONNX graph. */
final class Ports {
  private static final int STRING = 8;

  private Ports() {}

  /** Reads the graph's inputs. {@code needed} are the steps behind the outputs that are wanted. */
  static InputPorts inputs(
      Wire.Graph graph, List<Step> needed, Choices choices, MemoryBudget budget) {
    Set<String> read = new HashSet<>();
    for (Step step : needed) {
      read.addAll(step.inputs());
    }
    Set<String> used = new HashSet<>();
    for (Wire.Node node : graph.getNodeList()) {
      used.addAll(Step.of(node).inputs());
    }
    for (Wire.Port output : graph.getOutputList()) {
      used.add(output.getName());
    }
    return new InputPorts(declaredInputs(graph), used, read, choices, budget);
  }

  static List<DeclaredInput> declaredInputs(Wire.Graph graph) {
    // Old exporters list the weights as inputs too.
    Set<String> weights = new HashSet<>(Set.of(""));
    for (Wire.Tensor tensor : graph.getInitializerList()) {
      weights.add(tensor.getName());
    }
    List<DeclaredInput> inputs = new ArrayList<>();
    for (Wire.Port port : graph.getInputList()) {
      if (!weights.contains(port.getName())) {
        inputs.add(input(port));
      }
    }
    return inputs;
  }

  private static DeclaredInput input(Wire.Port port) {
    Wire.TensorType tensor = port.getType().getTensor();
    List<DeclaredInput.Axis> axes = new ArrayList<>();
    for (Wire.Dimension axis : tensor.getShape().getDimensionList()) {
      int size = (int) Math.min(Integer.MAX_VALUE, Math.max(0, axis.getSize()));
      axes.add(new DeclaredInput.Axis(size, axis.getName().equals("?") ? "" : axis.getName()));
    }
    return new DeclaredInput(
        port.getName(), typeName(tensor.getElement()), tensor.hasShape() ? axes : null);
  }

  static ModelPort of(String name, Value value, Use use, List<String> keys) {
    List<Integer> shape = Arrays.stream(value.shape()).boxed().toList();
    return new ModelPort(name, value.type().toString(), shape, use, keys);
  }

  static ModelPort declared(Wire.Port port, Use use) {
    return input(port).unsized(use);
  }

  static String typeName(int code) {
    try {
      return code == STRING ? "string" : ElementType.of(code).toString();
    } catch (Refusal unread) {
      return "other";
    }
  }
}
