package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Opaque;
import org.hexagondiff.model.Outline;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;

/**
 * Lowers every node that can be lowered, and makes the others {@link Opaque}. No shape is guessed.
 */
final class OpenLowering {
  private static final int LONGEST_SETTING = 10;
  private static final String ZIP_MAP = "ai.onnx.ml.ZipMap";
  private static final Set<String> KEEP_SHAPE =
      Set.of(
          "BitwiseNot",
          "Ceil",
          "CumSum",
          "Floor",
          "Hardmax",
          "LRN",
          "ReverseSequence",
          "Round",
          "ScatterElements",
          "ScatterND",
          "Shrink",
          "Sign",
          "Tan",
          "Trilu",
          "ai.onnx.ml.Imputer");

  /** Their lowerings leave out what becomes of a NaN, or the keys of a map. */
  private static final Set<String> LOSSY = Set.of("IsNaN", "IsInf", "ai.onnx.ml.Imputer", ZIP_MAP);

  private final Lowering lowering;
  private final GraphBuilder graph;
  private final Map<String, Long> opsets;
  private final FreeIntegers integers;
  private final OnePosition onePosition;

  /** The nodes as the file has them. The lowering's steps may stand for several. */
  private final Map<String, Step> written = new LinkedHashMap<>();

  private final Map<String, Integer> places = new HashMap<>();
  private final Map<String, Wire.Tensor> unread = new HashMap<>();
  private final Set<String> unshaped = new HashSet<>();

  OpenLowering(
      Wire.Graph stored,
      Lowering lowering,
      GraphBuilder graph,
      Map<String, Long> opsets,
      FreeIntegers integers) {
    this.lowering = lowering;
    this.graph = graph;
    this.opsets = opsets;
    this.integers = integers;
    onePosition = new OnePosition(lowering, graph, opsets, unshaped);
    for (Wire.Node node : stored.getNodeList()) {
      Step step = Step.of(node);
      step.outputs().forEach(name -> written.put(name, step));
    }
    written.remove("");
    for (Wire.Tensor tensor : stored.getInitializerList()) {
      if (Ports.typeName(tensor.getType()).matches("string|other")) {
        unread.put(tensor.getName(), tensor);
      }
    }
  }

  void lower(Map<String, Value> inputs, List<String> outputs) {
    for (Step step : lowering.prepare(graph, inputs, outputs)) {
      step.inputs().forEach(this::define);
      step.outputs().forEach(name -> places.put(name, graph.tensors()));
      attempt(step);
    }
    outputs.forEach(this::define);
  }

  /** The file's nodes, but for those that only hold a constant. */
  List<Outline.Written> written() {
    List<Outline.Written> all = new ArrayList<>();
    int place = 0;
    for (Map.Entry<String, Step> entry : written.entrySet()) {
      Step step = entry.getValue();
      place = places.getOrDefault(entry.getKey(), place);
      if (!step.inputs().isEmpty() && step.outputs().indexOf(entry.getKey()) == 0) {
        Map<String, String> settings = Signature.settings(step, opsets);
        for (String input : step.inputs()) {
          boolean stored = !written.containsKey(input) || written.get(input).inputs().isEmpty();
          if (stored
              && lowering.has(input)
              && !lowering.varies(input)
              && lowering.value(input) instanceof Constant setting
              && setting.size() <= (setting.type().isFloating() ? 1 : LONGEST_SETTING)) {
            settings.put(Names.quoted(input), Signature.numbers(setting));
          }
        }
        all.add(
            new Outline.Written(
                step.name(), step.kind(), step.inputs(), step.outputs(), settings, place));
      }
    }
    return all;
  }

  boolean isShaped(String name) {
    return !unshaped.contains(name);
  }

  /** Lowers a step if it can. If not, its outputs are made opaque once they are read. */
  private void attempt(Step given) {
    if (given.operator() == null || isLossy(given.kind(), given.attributes()) || guards(given)) {
      return;
    }
    try {
      if (!Collections.disjoint(given.inputs(), unshaped)) {
        onePosition.lower(given);
        return;
      }
      Step step = integers.adapted(given);
      Set<Integer> varying = new HashSet<>();
      OnnxOperator operator = Objects.requireNonNull(step.operator());
      for (int i = 0; i < step.inputs().size(); i++) {
        if (operator.readsValuesOf(i) && lowering.varies(step.inputs().get(i))) {
          varying.add(i);
        }
      }
      if (operator.objection(varying) == null && Settings.objections(step).isEmpty()) {
        lowering.lower(graph, step);
        integers.note(given);
      } else if (OnePosition.CONVOLUTIONS.contains(step.kind())) {
        onePosition.lower(step);
      }
    } catch (Refusal refused) {
      // It is compared as written.
    }
  }

  private static boolean isLossy(String kind, List<Wire.Attribute> attributes) {
    boolean lossy = LOSSY.contains(kind);
    for (Wire.Attribute attribute : attributes) {
      for (Wire.Node inner : attribute.getGraph().getNodeList()) {
        lossy |= isLossy(Step.kind(inner), inner.getAttributeList());
      }
    }
    return lossy;
  }

  /** Defines {@code Where(IsNaN(x), y, x)} for a single y, if the step is that. */
  private boolean guards(Step step) {
    List<String> inputs = step.inputs();
    Step test =
        step.kind().equals("Where") && inputs.size() == 3 ? written.get(inputs.get(0)) : null;
    if (test != null
        && test.kind().equals("IsNaN")
        && test.inputs().equals(inputs.subList(2, 3))
        && Collections.disjoint(inputs.subList(1, 3), unshaped)
        && lowering.value(inputs.get(2)) instanceof Computed x
        && lowering.value(inputs.get(1)) instanceof Constant y
        && y.size() == 1
        && y.rank() <= x.rank()) {
      Signature signature = new Signature(graph, step, opsets);
      signature.add("tested", x, true);
      signature.add("in place of NaN", y.reshaped(), true);
      step.outputs().forEach(name -> lowering.define(name, signature.passing(x)));
      return true;
    }
    return false;
  }

  /** Gives a tensor a value, from the nodes as written if the lowering gave it none. */
  private void define(String name) {
    if (!written.containsKey(name) || lowering.has(name)) {
      return;
    }
    Step step = written.get(name);
    List<String> inputs = new ArrayList<>(step.inputs());
    int own = inputs.size();
    step.attributes().forEach(attribute -> inputs.addAll(Subgraphs.captured(attribute.getGraph())));
    Signature signature = new Signature(graph, step, opsets);
    for (int i = 0; i < inputs.size(); i++) {
      String input = inputs.get(i);
      if (!input.isEmpty()) {
        defineSkipped(input);
        add(signature, i < own ? "input " + (i + 1) : "outer " + input, input);
      }
    }
    // Some operators, such as Split, depend on how many outputs they have. No attribute has this
    // name.
    signature.attributes.put(
        "its output", step.outputs().indexOf(name) + 1 + " of " + step.outputs().size());
    String input = inputs.isEmpty() ? "" : inputs.get(0);
    boolean known = !input.isEmpty() && isShaped(input) && !unread.containsKey(input);
    Value like =
        known && (KEEP_SHAPE.contains(step.kind()) || step.kind().equals(ZIP_MAP))
            ? lowering.value(input)
            : null;
    if (like instanceof Computed x && step.kind().equals(ZIP_MAP)) {
      lowering.define(name, signature.passing(x));
    } else if (like != null && like.size() > 0) {
      lowering.define(name, signature.result(step.kind(), like.type(), like.shape()));
    } else {
      lowering.define(name, signature.result(step.kind(), ElementType.FLOAT64, new int[] {1}));
      unshaped.add(name);
    }
  }

  /** Defines a tensor that the lowering's steps pass over, such as one within an activation. */
  private void defineSkipped(String name) {
    if (written.containsKey(name) && !lowering.has(name)) {
      for (Step step : Schedule.of(written, List.of(name))) {
        if (step.outputs().stream().noneMatch(lowering::has)) {
          step.inputs().forEach(this::define);
          attempt(step);
        }
      }
      define(name);
    }
  }

  private void add(Signature signature, String role, String input) {
    Wire.Tensor stored = unread.get(input);
    if (stored != null) {
      signature.add(role, stored);
    } else {
      signature.add(role, lowering.value(input), isShaped(input));
    }
  }
}
