package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Names;
import org.hexagondiff.onnx.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/** Chooses a graph's input and output. */
final class Ports {
  private static final int SHOWN = 8;

  private Ports() {}

  /** With no name given, labels are passed over in favour of scores. */
  static String output(Wire.Graph graph, Map<String, Step> producers, @Nullable String asked) {
    List<String> all = new ArrayList<>();
    List<String> scores = new ArrayList<>();
    for (Wire.Port port : graph.getOutputList()) {
      all.add(port.getName());
      Step step = producers.get(port.getName());
      if (isFloating(port) || (step != null && step.kind().equals("ai.onnx.ml.ZipMap"))) {
        scores.add(port.getName());
      }
    }
    if (asked != null) {
      if (!all.contains(asked)) {
        throw new Refusal(
            "no output is named " + Names.quoted(asked) + "; it has " + Names.list(all, SHOWN));
      }
      return asked;
    }
    if (all.size() > 1 && scores.size() != 1) {
      throw new Refusal("it has several outputs; choose one of " + Names.list(all, SHOWN));
    }
    return all.size() == 1 ? all.get(0) : scores.get(0);
  }

  private static boolean isFloating(Wire.Port port) {
    for (ElementType type : ElementType.values()) {
      if (type.code() == port.getType().getTensor().getElement()) {
        return type.isFloating();
      }
    }
    return false;
  }

  /**
   * Initializers that are listed as inputs do not count, nor do unused inputs beside a used one.
   */
  static Wire.Port input(Wire.Graph graph, Set<String> initializers, List<Step> steps) {
    Set<String> used = new HashSet<>();
    for (Step step : steps) {
      used.addAll(step.inputs());
    }
    List<Wire.Port> free = new ArrayList<>();
    List<Wire.Port> live = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Wire.Port port : graph.getInputList()) {
      if (!initializers.contains(port.getName()) && !port.getName().isEmpty()) {
        free.add(port);
        names.add(port.getName());
        if (used.contains(port.getName())) {
          live.add(port);
        }
      }
    }
    List<Wire.Port> candidates = live.isEmpty() ? free : live;
    if (candidates.size() != 1) {
      throw new Refusal(
          free.isEmpty()
              ? "the model has no input"
              : "only one input is supported, but it has " + Names.list(names, SHOWN));
    }
    return candidates.get(0);
  }

  /** The input as the graph's first tensor. Its batch, if it has no size, is 1. */
  static Computed tensor(Wire.Port input) {
    try {
      Wire.TensorType declared = input.getType().getTensor();
      if (!declared.hasShape()) {
        throw new Refusal("it is not a tensor with a declared shape");
      }
      ElementType type = ElementType.of(declared.getElement());
      if (!type.isFloating()) {
        throw new Refusal("it holds " + type + ", and only floating-point inputs are supported");
      }
      Shapes.requireRank(declared.getShape().getDimensionCount());
      int[] shape = new int[declared.getShape().getDimensionCount()];
      for (int a = 0; a < shape.length; a++) {
        long size = declared.getShape().getDimension(a).getSize();
        if (size <= 0 && a > 0) {
          throw new Refusal("axis " + a + " has no fixed size; only the batch may be symbolic");
        }
        shape[a] = Shapes.dimension(Math.max(1, size));
      }
      Shapes.size(shape);
      return new Computed(type, shape, GraphBuilder.INPUT);
    } catch (Refusal refusal) {
      throw new Refusal(
          "the input " + Names.quoted(input.getName()) + ": " + refusal.getMessage(), refusal);
    }
  }
}
