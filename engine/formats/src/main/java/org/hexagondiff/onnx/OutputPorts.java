package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.ModelPort.Use;
import org.hexagondiff.model.OutputBuilder;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * A model's outputs: the numbers, which are joined into the graph's last tensor, and the labels.
 */
final class OutputPorts {
  private static final int SHOWN = 8;

  /** A class as a number takes a comparison for each pair of scores. */
  private static final double MOST_COMPARISONS = 1 << 16;

  private static final String ZIP_MAP = "ai.onnx.ml.ZipMap";
  private static final Set<String> CODES = Set.of("int8", "uint8", "int16", "uint16");

  private final Wire.Graph graph;
  private final Map<String, Step> producers;
  private final TensorReader tensors;
  private final List<String> compared = new ArrayList<>();
  private final Map<String, LabelTrace> labels = new LinkedHashMap<>();

  OutputPorts(
      Wire.Graph graph, Map<String, Step> producers, TensorReader tensors, @Nullable String asked) {
    this.graph = graph;
    this.producers = producers;
    this.tensors = tensors;
    Map<String, Wire.Port> ports = new LinkedHashMap<>();
    graph.getOutputList().forEach(port -> ports.put(port.getName(), port));
    if (asked != null) {
      if (!ports.containsKey(asked)) {
        String all = Names.list(List.copyOf(ports.keySet()), SHOWN);
        throw new Refusal("no output is named " + Names.quoted(asked) + "; it has " + all);
      }
      ports.keySet().retainAll(Set.of(asked));
    }
    List<String> codes = new ArrayList<>();
    for (Wire.Port port : ports.values()) {
      LabelTrace trace = new LabelTrace(graph, producers, tensors, port.getName());
      labels.put(port.getName(), trace);
      if (!trace.isLabel() && (ports.size() == 1 || isFloating(port))) {
        compared.add(port.getName());
      } else if (!trace.isLabel() && CODES.contains(Ports.declared(port, Use.LABEL).type())) {
        codes.add(port.getName());
      } else if (trace.isLabel() && isValueOfClass(port, trace)) {
        compared.add(port.getName());
      }
    }
    if (compared.isEmpty()) {
      compared.addAll(codes);
    }
    labels
        .entrySet()
        .removeIf(each -> compared.contains(each.getKey()) && !each.getValue().isLabel());
    if (compared.isEmpty() && labelScores() == null) {
      String all = Names.list(List.copyOf(ports.keySet()), SHOWN);
      throw new Refusal("it has several outputs; choose one of " + all, Refusal.Needs.OUTPUT);
    }
  }

  /** Floats that are looked up by class are numbers as well as a label, if they can be lowered. */
  private boolean isValueOfClass(Wire.Port port, LabelTrace trace) {
    ModelPort declared = Ports.declared(port, Use.LABEL);
    double classes = (double) trace.tableLength();
    return declared.type().contains("float")
        && classes > 0
        && classes * classes * declared.size() <= MOST_COMPARISONS
        && areSupported(Schedule.of(producers, List.of(port.getName())));
  }

  private static boolean areSupported(List<Step> steps) {
    return steps.stream().allMatch(step -> step.operator() != null);
  }

  /** An output of no declared type counts, as does a ZipMap's. */
  private static boolean isFloating(Wire.Port port) {
    int code = port.getType().getTensor().getElement();
    for (ElementType type : ElementType.values()) {
      if (type.code() == code) {
        return type.isFloating();
      }
    }
    return !Ports.declared(port, Use.LABEL).type().equals("string");
  }

  List<String> compared() {
    return compared;
  }

  /** The outputs that are read and may name a class, by name. */
  Map<String, LabelTrace> labels() {
    return labels;
  }

  /** The tensor among which the label picks, if there is just one label and it is traced. */
  private @Nullable String labelScores() {
    List<LabelTrace> traces = List.copyOf(labels.values());
    return traces.size() == 1 && traces.get(0).isLabel() ? traces.get(0).scores() : null;
  }

  /** The tensors that the graph returns. */
  List<String> returned() {
    return compared.isEmpty() ? List.of(Objects.requireNonNull(labelScores())) : compared;
  }

  /**
   * The tensors to lower. A label's scores are among them unless they need a node that the compared
   * outputs do not, and that cannot be lowered: then only the label is lost.
   */
  List<String> wanted() {
    String scores = labelScores();
    if (scores == null || compared.isEmpty()) {
      return returned();
    }
    List<String> all = new ArrayList<>(compared);
    all.add(scores);
    List<Step> steps = Schedule.of(producers, all);
    List<Step> more = steps.subList(Schedule.of(producers, compared).size(), steps.size());
    return areSupported(more) ? all : compared;
  }

  /** Adds the graph's last tensor. */
  OutputBuilder joined(GraphBuilder builder, Lowering lowering) {
    List<Integer> parts = new ArrayList<>();
    for (String name : returned()) {
      parts.add(NodeCall.exit(builder, Names.clean(name), value(lowering, name)));
    }
    return new OutputBuilder(builder, Names.clean(String.join(", ", returned())), parts);
  }

  static Value value(Lowering lowering, String name) {
    return Objects.requireNonNull(lowering.lowered(name));
  }

  /** The classes under which a ZipMap files an output's values, or none. */
  List<String> keys(String output) {
    Step step = producers.get(output);
    for (int hops = 0; step != null && hops < producers.size(); hops++) {
      if (step.kind().equals(ZIP_MAP)) {
        return LabelTrace.listed(
            tensors.attributes(step.attributes()), "classlabels_int64s", "classlabels_strings");
      }
      boolean passes = step.kind().equals("Identity") && !step.inputs().isEmpty();
      step = passes ? producers.get(step.inputs().get(0)) : null;
    }
    return List.of();
  }

  List<ModelPort> described(Lowering lowering) {
    Map<String, ModelPort> described = new LinkedHashMap<>();
    for (Wire.Port port : graph.getOutputList()) {
      String name = port.getName();
      described.put(
          name,
          compared.contains(name)
              ? Ports.of(name, value(lowering, name), Use.COMPARED, keys(name))
              : Ports.declared(port, labels.containsKey(name) ? Use.LABEL : Use.LEFT_OUT));
    }
    return List.copyOf(described.values());
  }
}
