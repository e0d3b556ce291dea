package org.hexagondiff.onnx;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/** Follows a label back through its tables to the node that picks the largest score. */
final class LabelTrace {
  static final String LINEAR_CLASSIFIER = "ai.onnx.ml.LinearClassifier";

  private static final int STRING = 8;
  private static final Set<String> RESHAPES =
      Set.of("Identity", "Reshape", "Squeeze", "Unsqueeze", "Flatten");
  private static final Set<String> LOOKUPS = Set.of("Gather", "ai.onnx.ml.ArrayFeatureExtractor");
  private static final Set<String> RENAMINGS = Set.of("Cast", "ai.onnx.ml.LabelEncoder");

  private final Wire.Graph graph;
  private final Map<String, Step> producers;
  private final TensorReader tensors;

  /** From the picker's index to the label. */
  private final Deque<Step> chain = new ArrayDeque<>();

  private @Nullable Step picker;
  private String obstacle = "it is not computed by a node";

  LabelTrace(Wire.Graph graph, Map<String, Step> producers, TensorReader tensors, String label) {
    this.graph = graph;
    this.producers = producers;
    this.tensors = tensors;
    String name = label;
    for (Step step = producers.get(name);
        step != null && chain.size() <= producers.size();
        step = producers.get(name)) {
      if (picks(step, name)) {
        picker = step;
        return;
      }
      String kind = step.kind();
      if (!RESHAPES.contains(kind) && !renames(step)) {
        obstacle = "it comes from " + Names.clean(kind) + " node '" + step.name() + "'";
        return;
      }
      chain.push(step);
      name = input(step, LOOKUPS.contains(kind) ? 1 : 0);
    }
  }

  /** An index that picks among computed values or rows gives numbers, not a label. */
  private boolean renames(Step step) {
    String kind = step.kind();
    if (LOOKUPS.contains(kind) || kind.equals("Add") || kind.equals("Sub")) {
      Wire.Tensor table = stored(input(step, LOOKUPS.contains(kind) ? 0 : 1));
      return table != null && table.getDimsCount() <= 1;
    }
    return RENAMINGS.contains(kind);
  }

  private static boolean picks(Step step, String name) {
    int position = step.outputs().indexOf(name);
    return switch (step.kind()) {
      case "ArgMax" -> true;
      case "TopK" -> position == 1;
      case LINEAR_CLASSIFIER -> position == 0 && step.outputs().size() == 2;
      default -> false;
    };
  }

  private static String input(Step step, int index) {
    return index < step.inputs().size() ? step.inputs().get(index) : "";
  }

  /** Whether the output is made from the index of a largest score. */
  boolean isLabel() {
    return picker != null;
  }

  /** The length of the stored table in which the class is looked up, or 0 if there is none. */
  long tableLength() {
    Step step =
        chain.stream().filter(each -> LOOKUPS.contains(each.kind())).findFirst().orElse(null);
    Wire.Tensor table = step == null ? null : stored(input(step, 0));
    return table == null || table.getDimsCount() == 0 ? 0 : table.getDims(0);
  }

  /** The tensor among whose values the label picks. */
  String scores() {
    Step step = picker();
    return step.kind().equals(LINEAR_CLASSIFIER) ? step.outputs().get(1) : input(step, 0);
  }

  private Step picker() {
    if (picker == null) {
      throw new Refusal(obstacle);
    }
    return picker;
  }

  /** The axis of the scores along which the label picks. */
  int axis(int rank) {
    Step step = picker();
    int usual = step.kind().equals("ArgMax") ? 0 : -1;
    return Shapes.axis(tensors.attributes(step.attributes()).integer("axis", usual), rank);
  }

  /** The label of each class, given the scores' shape. */
  List<String> labels(int[] shape) {
    Step step = picker();
    try {
      List<String> labels = picked(step, shape);
      for (Step next : chain) {
        step = next;
        labels = RESHAPES.contains(step.kind()) ? labels : renamed(step, labels);
      }
      return labels;
    } catch (Refusal refusal) {
      throw step.blame(refusal);
    }
  }

  private List<String> picked(Step step, int[] shape) {
    Attributes attributes = tensors.attributes(step.attributes());
    int size = shape[axis(shape.length)];
    if (step.kind().equals(LINEAR_CLASSIFIER)) {
      return classifierLabels(attributes, size);
    }
    boolean top = step.kind().equals("TopK");
    attributes.require("select_last_index", 0);
    attributes.require("largest", 1);
    if (top && !(attributes.has("k") ? attributes.integer("k") == 1 : isOne(input(step, 1)))) {
      throw new Refusal("it picks several classes");
    }
    return IntStream.range(0, size).mapToObj(Integer::toString).toList();
  }

  private boolean isOne(String name) {
    return table(name).equals(List.of("1"));
  }

  /** The node picks before its transform, which must therefore keep the scores' order. */
  private static List<String> classifierLabels(Attributes attributes, int size) {
    List<String> labels = listed(attributes, "classlabels_ints", "classlabels_strings");
    String transform = attributes.text("post_transform", "NONE");
    if (!Set.of("NONE", "SOFTMAX", "LOGISTIC").contains(transform)) {
      throw Attributes.unsupported("post_transform", transform);
    }
    int rows =
        attributes.has("intercepts") ? attributes.get("intercepts", float[].class).length : 0;
    if (rows != size || labels.size() != size) {
      throw new Refusal("it does not have one score for each class");
    }
    return labels;
  }

  /** The labels in whichever of two attributes is there. */
  static List<String> listed(Attributes attributes, String integers, String strings) {
    return attributes.has(strings)
        ? List.of(attributes.get(strings, String[].class))
        : Arrays.stream(attributes.get(integers, long[].class)).mapToObj(Long::toString).toList();
  }

  private List<String> renamed(Step step, List<String> labels) {
    Attributes attributes = tensors.attributes(step.attributes());
    if (LOOKUPS.contains(step.kind())) {
      List<String> table = table(input(step, 0));
      return labels.stream().map(label -> entry(table, number(label).doubleValue())).toList();
    }
    if (step.kind().equals("Cast")) {
      int code = attributes.integer("to");
      return code == STRING
          ? labels
          : labels.stream().map(label -> fitting(label, ElementType.of(code))).toList();
    }
    if (step.kind().equals("Add") || step.kind().equals("Sub")) {
      List<String> terms = table(input(step, 1));
      if (terms.size() != 1) {
        throw new Refusal("it makes several labels");
      }
      BigDecimal term = number(terms.get(0));
      BigDecimal shift = step.kind().equals("Add") ? term : term.negate();
      // The narrowest type that an index can have here, so that no sum wraps or rounds.
      return labels.stream()
          .map(label -> fitting(text(number(label).add(shift)), ElementType.INT16))
          .toList();
    }
    List<String> keys = listed(attributes, "keys_int64s", "keys_strings");
    List<String> values = listed(attributes, "values_int64s", "values_strings");
    return labels.stream().map(label -> entry(values, keys.indexOf(label))).toList();
  }

  private static String entry(List<String> table, double index) {
    if (!(index >= 0 && index < table.size())) {
      throw new Refusal("its table has no entry for some class");
    }
    return table.get((int) index);
  }

  private static String fitting(String label, ElementType type) {
    double value = number(label).doubleValue();
    boolean whole = value == Math.rint(value);
    boolean kept =
        type.isFloating()
            ? type.bits() == Long.SIZE
                || (type.bits() == Integer.SIZE && (float) value == value)
                || (whole && Math.abs(value) <= 16)
            : whole && type.holds(value);
    if (!kept) {
      throw new Refusal("the label " + Names.quoted(label) + " does not fit " + type);
    }
    return label;
  }

  private static BigDecimal number(String label) {
    if (!label.matches("-?[0-9]{1,400}(\\.[0-9]{1,1100})?")) {
      throw new Refusal("the label " + Names.quoted(label) + " is not a number");
    }
    return new BigDecimal(label);
  }

  private static String text(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  /** The entries of a stored vector, which may be strings. */
  private List<String> table(String name) {
    Wire.Tensor stored = stored(name);
    if (stored == null) {
      throw new Refusal(Names.quoted(name) + " is not a stored tensor");
    }
    List<String> entries = new ArrayList<>();
    if (stored.getType() == STRING) {
      stored.getStringsList().forEach(bytes -> entries.add(bytes.toStringUtf8()));
      return entries;
    }
    Constant numbers = tensors.read(stored);
    for (double value : numbers.values()) {
      if (!Double.isFinite(value) || !numbers.type().holds(value)) {
        throw new Refusal("the label " + value + " is too large");
      }
      entries.add(text(new BigDecimal(value)));
    }
    return entries;
  }

  private Wire.@Nullable Tensor stored(String name) {
    for (Wire.Tensor tensor : graph.getInitializerList()) {
      if (tensor.getName().equals(name)) {
        return tensor;
      }
    }
    Step step = producers.get(name);
    if (step != null && step.kind().equals("Constant") && step.attributes().size() == 1) {
      Wire.Attribute value = step.attributes().get(0);
      if (value.hasTensor()) {
        return value.getTensor();
      }
    }
    return null;
  }
}
