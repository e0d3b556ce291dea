package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.onnx.operator.activation.Gated;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Lowers what treats all positions alike on a tensor of one position, where the real shape is not
 * known. That is enough to fold a normalisation behind an opaque operator.
 */
final class OnePosition {
  static final Set<String> CONVOLUTIONS = Set.of("Conv", "com.microsoft.FusedConv");
  private static final Set<String> PRODUCTS = Set.of("Gemm", "com.microsoft.FusedGemm");
  private static final Set<String> BY_CHANNEL =
      Set.of(
          "BatchNormalization",
          "Clip",
          "Elu",
          "HardSigmoid",
          "HardSwish",
          "Identity",
          "LeakyRelu",
          "Relu",
          "Sigmoid",
          "Tanh");
  private static final Set<String> WINDOW =
      Set.of("auto_pad", "dilations", "kernel_shape", "pads", "strides");

  private final Lowering lowering;
  private final GraphBuilder graph;
  private final Map<String, Long> opsets;
  private final Set<String> unshaped;

  /** The tensors of unknown shape whose type and channels are known. */
  private final Set<String> channelled = new HashSet<>();

  private final Map<List<Object>, Value> windows = new HashMap<>();

  /** It adds to the names of the {@code unshaped} tensors. */
  OnePosition(
      Lowering lowering, GraphBuilder graph, Map<String, Long> opsets, Set<String> unshaped) {
    this.lowering = lowering;
    this.graph = graph;
    this.opsets = opsets;
    this.unshaped = unshaped;
  }

  /** Lowers a step if it is of that kind. */
  void lower(Step step) {
    String input = step.inputs().get(0);
    for (String other : step.inputs().subList(1, step.inputs().size())) {
      if (!other.isEmpty() && !(lowering.lowered(other) instanceof Constant)) {
        return;
      }
    }
    boolean alike =
        channelled.contains(input)
            && (step.operator() instanceof Gated
                ? lowering.value(input).type().isWide()
                : BY_CHANNEL.contains(step.kind()));
    Step local = alike ? step : step.inputs().size() > 1 ? onOneWindow(step) : null;
    if (local != null && step.outputs().size() == 1) {
      lowering.lower(graph, local);
      unshaped.addAll(step.outputs());
      channelled.addAll(step.outputs());
    }
  }

  /** A linear node on one window of its input. How windows are taken is opaque. */
  private @Nullable Step onOneWindow(Step step) {
    boolean convolves = CONVOLUTIONS.contains(step.kind());
    if (!(convolves || PRODUCTS.contains(step.kind())) || step.inputs().size() > 3) {
      return null;
    }
    Constant weights = (Constant) lowering.value(step.inputs().get(1));
    int[] shape = weights.shape();
    if (shape.length < 2 || weights.size() == 0 || integer(step, "transA", 0) != 0) {
      return null;
    }
    List<Wire.Attribute> window = new ArrayList<>(step.attributes());
    List<Wire.Attribute> rest = new ArrayList<>(step.attributes());
    window.removeIf(attribute -> !WINDOW.contains(attribute.getName()));
    rest.removeAll(window);
    String kind = convolves ? "Conv" : "Gemm";
    Signature signature =
        new Signature(
            graph, new Step(step.name(), kind, null, List.of(), List.of(), window), opsets);
    String input = step.inputs().get(0);
    signature.add("input 1", lowering.value(input), !unshaped.contains(input));
    int[] taken = {1, shape[integer(step, "transB", 0) == 0 ? 0 : 1]};
    if (convolves) {
      int[] kernel = Arrays.copyOfRange(shape, 2, shape.length);
      signature.attributes.put("kernel", Arrays.toString(kernel));
      signature.attributes.putIfAbsent("kernel_shape", Arrays.toString(kernel));
      int channels = Shapes.dimension(shape[1] * integer(step, "group", 1));
      taken = new int[] {1, channels, Shapes.size(kernel)};
      weights = weights.reshaped(shape[0], shape[1], taken[2]);
    }
    // No file can hold these names: an unpaired surrogate is not UTF-8.
    String own = step.outputs().get(0) + Character.MIN_LOW_SURROGATE;
    // Twins would be interchangeable, and could be paired crosswise.
    List<Object> key = List.of(input, signature.attributes, weights.type(), Arrays.toString(taken));
    if (!windows.containsKey(key)) {
      windows.put(key, signature.result(kind + " windows", weights.type(), taken));
    }
    lowering.define(own + 0, windows.get(key));
    lowering.define(own + 1, weights);
    List<String> inputs = new ArrayList<>(step.inputs());
    inputs.set(0, own + 0);
    inputs.set(1, own + 1);
    return new Step(step.name(), step.kind(), step.operator(), inputs, step.outputs(), rest);
  }

  private static long integer(Step step, String name, long otherwise) {
    for (Wire.Attribute attribute : step.attributes()) {
      if (attribute.getName().equals(name)) {
        return attribute.getInteger();
      }
    }
    return otherwise;
  }
}
