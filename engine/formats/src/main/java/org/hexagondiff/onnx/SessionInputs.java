package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.NodeGraph.DEQUANTISE;
import static org.hexagondiff.onnx.NodeGraph.input;
import static org.hexagondiff.onnx.NodeGraph.is;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a session of onnxruntime does not know of a graph until it runs, whatever is fixed here. */
final class SessionInputs {
  private static final Set<String> PRODUCTS = Set.of("Conv", "MatMul", "Gemm");

  private final Set<String> fed = new HashSet<>();
  private final Set<String> stored = new HashSet<>();
  private final Set<String> unsized = new HashSet<>();

  SessionInputs(Wire.Graph graph) {
    for (Wire.Port port : graph.getInputList()) {
      Wire.TensorType type = port.getType().getTensor();
      fed.add(port.getName());
      if (!type.hasShape()
          || type.getShape().getDimensionList().stream().anyMatch(axis -> axis.getSize() <= 0)) {
        unsized.add(port.getName());
      }
    }
    graph.getInitializerList().forEach(tensor -> stored.add(tensor.getName()));
  }

  boolean mayReplace(String initializer) {
    return fed.contains(initializer) && stored.contains(initializer);
  }

  /** Whether a run may give this tensor, as it may an initializer that is listed as an input. */
  boolean isFed(String name) {
    return fed.contains(name);
  }

  /** Leaves out the steps behind an input, and those behind a product with dequantised weights. */
  List<Step> beforeRun(List<Step> steps) {
    Set<String> late = new HashSet<>(fed);
    Set<String> dequantised = new HashSet<>();
    List<Step> early = new ArrayList<>();
    for (Step step : steps) {
      if (is(step, DEQUANTISE) || dequantised.contains(input(step, 0))) {
        dequantised.addAll(step.outputs());
      }
      if (reads(step, late) || (PRODUCTS.contains(step.kind()) && reads(step, dequantised))) {
        late.addAll(step.outputs());
      } else {
        early.add(step);
      }
      late.remove("");
    }
    return early;
  }

  /** The tensors behind an input with an axis of no declared size. */
  Set<String> unsized(List<Step> steps) {
    Set<String> all = new HashSet<>(unsized);
    for (Step step : steps) {
      if (reads(step, all)) {
        all.addAll(step.outputs());
        all.remove("");
      }
    }
    return all;
  }

  private static boolean reads(Step step, Set<String> names) {
    return !Collections.disjoint(names, step.inputs());
  }
}
