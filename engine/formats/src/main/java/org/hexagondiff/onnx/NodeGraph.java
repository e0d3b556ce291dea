package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.OnnxOperators;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * A model's nodes as onnxruntime's optimiser sees them: each with its readers, and without those
 * that change nothing. Its constants have been folded.
 */
final class NodeGraph {
  static final String QUANTISE = "QuantizeLinear";
  static final String DEQUANTISE = "DequantizeLinear";

  /** The reader of each of the graph's outputs. */
  static final Step OUTPUT = new Step("", "", null, List.of(), List.of(), List.of());

  /** The operators whose result may have another type than their first input. */
  private static final Pattern RETYPING =
      Pattern.compile(
          "Shape|Size|NonZero|OneHot|Is.*|Arg.*|Equal|Less.*|Greater.*|.*Like|If|Loop|Scan"
              + "|.*Integer.*|.*Quant.*|(.*\\.)?Q[A-Z].*|.*Embed.*|ai\\.onnx\\.ml.*");

  private static final List<ElementType> KEPT =
      List.of(ElementType.FLOAT32, ElementType.INT8, ElementType.UINT8);

  final Map<String, Step> producers;
  private final Map<String, List<Step>> readers = new HashMap<>();
  private final Lowering lowering;
  private int made;

  /** Changes go into the given map. */
  NodeGraph(Map<String, Step> producers, List<String> outputs, Lowering lowering) {
    this.producers = producers;
    this.lowering = lowering;
    Set<Step> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Step step : producers.values()) {
      if (seen.add(step)) {
        link(step, step.inputs());
      }
    }
    link(OUTPUT, outputs);
  }

  private void link(Step step, List<String> inputs) {
    for (String input : inputs) {
      readers.putIfAbsent(input, new ArrayList<>());
      readers.get(input).add(step);
    }
  }

  /** Adds a step, in the place of any that had its outputs. */
  void put(Step step) {
    link(step, step.inputs());
    Step old = producers.get(step.outputs().get(0));
    for (String output : step.outputs()) {
      if (!output.isEmpty()) {
        producers.put(output, step);
      }
    }
    if (old != null) {
      unlink(old);
    }
  }

  /** A step that nothing reads any more reads nothing either. */
  @SuppressWarnings("ReferenceEquality")
  void unlink(Step step) {
    for (String input : step.inputs()) {
      List<Step> others = readers.getOrDefault(input, new ArrayList<>());
      Step source = producers.get(input);
      if (others.removeIf(reader -> reader == step)
          && others.isEmpty()
          && source != null
          && source.outputs().size() == 1) {
        unlink(source);
      }
    }
  }

  /** Adds a step of ONNX's own operator, and returns its output. */
  String add(String name, String kind, List<String> inputs, String output) {
    put(new Step(name, kind, OnnxOperators.find(kind), inputs, List.of(output), List.of()));
    return output;
  }

  /** A name that no file can hold: an unpaired surrogate is not UTF-8. */
  String fresh() {
    String name;
    do {
      name = "" + Character.MIN_LOW_SURROGATE + made++;
    } while (lowering.has(name));
    return name;
  }

  String define(Constant constant) {
    String name = fresh();
    lowering.define(name, constant);
    return name;
  }

  /** A tensor that is stored or folded. The optimiser does not fold DequantizeLinear. */
  @Nullable Constant constant(String name) {
    return !lowering.sessionInputs.isFed(name) && lowering.lowered(name) instanceof Constant known
        ? known
        : null;
  }

  /** The one number of a constant, or NaN. */
  double number(String name) {
    Constant constant = constant(name);
    return constant != null && constant.size() == 1 ? constant.held(0) : Double.NaN;
  }

  /** The tensor that a name stands for, once the nodes that change nothing are gone. */
  String source(String name) {
    String at = name;
    for (Step step = producers.get(at);
        step != null && passes(step) >= 0;
        step = producers.get(at)) {
      at = step.inputs().get(passes(step));
    }
    return at;
  }

  /** Null also for a tensor that the question moves, across which nothing is fused. */
  @Nullable Step producer(String name) {
    String source = source(name);
    return source.equals(lowering.variedName()) ? null : producers.get(source);
  }

  /** The node that gives a step's input, if it is of this kind. */
  @Nullable Step before(Step step, int input, String kind) {
    Step source = producer(input(step, input));
    return source != null && is(source, kind) ? source : null;
  }

  /** Those of a step's first output, once for each input at which they read it. */
  List<Step> readers(Step step) {
    List<Step> all = new ArrayList<>(readers.getOrDefault(step.outputs().get(0), List.of()));
    if (step.outputs().get(0).equals(lowering.variedName())) {
      return List.of(OUTPUT);
    }
    for (int k = 0; k < all.size(); ) {
      if (passes(all.get(k)) >= 0) {
        all.addAll(readers.getOrDefault(all.remove(k).outputs().get(0), List.of()));
      } else {
        k++;
      }
    }
    return all;
  }

  /** A step's only reader, which is {@link #OUTPUT} if it has not exactly one. */
  Step after(Step step) {
    List<Step> all = readers(step);
    return all.size() == 1 ? all.get(0) : OUTPUT;
  }

  /** Only in graphs that are wired alike is a session sure to choose alike. */
  String wiring(List<Step> steps) {
    Derivation wiring = new Derivation("wiring");
    for (Step step : steps) {
      wiring.with(step.kind()).with(step.outputs().isEmpty() ? 0 : readers(step).size());
    }
    return wiring.finish();
  }

  /** The input that a step hands on as it is, or -1. */
  private int passes(Step step) {
    if (step.outputs().isEmpty() || step.outputs().get(0).equals(lowering.variedName())) {
      return -1;
    }
    return switch (step.kind()) {
      case "Identity", "Dropout" -> step.inputs().isEmpty() ? -1 : 0;
      case "Cast" -> {
        ElementType from = type(input(step, 0));
        yield from != null && from != ElementType.FLOAT16 && casts(step, from) ? 0 : -1;
      }
      case "Mul", "Add" -> {
        double neutral = step.kind().equals("Mul") ? 1 : 0;
        yield stores(step, 1, neutral) ? 0 : stores(step, 0, neutral) ? 1 : -1;
      }
      case "Div" -> stores(step, 1, 1) ? 0 : -1;
      case "Sub" -> stores(step, 1, 0) ? 0 : -1;
      default -> -1;
    };
  }

  /** A number behind DequantizeLinear is no constant to the optimiser. */
  private boolean stores(Step step, int index, double number) {
    Step source = producers.get(input(step, index));
    return number(input(step, index)) == number && (source == null || !is(source, DEQUANTISE));
  }

  /** The type of a tensor that has not been lowered; null where that is not plain. */
  @Nullable ElementType type(String name) {
    String at = name;
    for (Step step = producers.get(at);
        step != null && !lowering.has(at);
        step = producers.get(at)) {
      if (is(step, QUANTISE)) {
        return codes(step);
      } else if (is(step, DEQUANTISE)) {
        return attribute(step, "output_dtype") == null ? scaleType(step) : null;
      } else if (is(step, "Cast")) {
        return KEPT.stream().filter(casting(step)).findFirst().orElse(null);
      } else if (RETYPING.matcher(step.kind()).matches() || !step.outputs().get(0).equals(at)) {
        return is(step, "Split") ? type(input(step, 0)) : null;
      }
      at = input(step, is(step, "Where") ? 1 : 0);
    }
    return lowering.knownType(at);
  }

  private static Predicate<ElementType> casting(Step cast) {
    return to -> casts(cast, to);
  }

  /** Whether it is a Transpose that leaves each axis in its place. */
  static boolean movesNothing(Step step) {
    Wire.Attribute order = is(step, "Transpose") ? attribute(step, "perm") : null;
    return order != null
        && IntStream.range(0, order.getIntegersCount()).allMatch(k -> order.getIntegers(k) == k);
  }

  static boolean casts(Step step, ElementType to) {
    return is(step, "Cast") && integer(step, "to", 0) == to.code();
  }

  @Nullable ElementType scaleType(Step quantiser) {
    Constant scale = constant(input(quantiser, 1));
    return scale == null ? null : scale.type();
  }

  /** The type of the codes that a quantiser writes or a dequantiser reads; null if unknown. */
  @Nullable ElementType codes(Step step) {
    Constant known = constant(input(step, 2));
    known = known == null && is(step, DEQUANTISE) ? constant(input(step, 0)) : known;
    if (known != null) {
      return known.type();
    }
    if (is(step, QUANTISE)) {
      return ElementType.of((int) integer(step, "output_dtype", ElementType.UINT8.code()));
    }
    Step source = before(step, 0, QUANTISE);
    return source == null ? lowering.knownType(source(input(step, 0))) : codes(source);
  }

  /** Whether a quantiser or dequantiser has one constant scale and zero point. */
  boolean isPerTensor(Step step) {
    return !Double.isNaN(number(input(step, 1)))
        && (input(step, 2).isEmpty() || !Double.isNaN(number(input(step, 2))));
  }

  /** The name of its zero point, which is made if it has none. */
  String zero(Step step) {
    ElementType codes = codes(step);
    return input(step, 2).isEmpty() && codes != null
        ? define(Constant.scalar(codes, 0))
        : input(step, 2);
  }

  /** Also true of the operator of that name in onnxruntime's domain. */
  static boolean is(Step step, String kind) {
    return step.kind().equals(kind) || step.kind().equals("com.microsoft." + kind);
  }

  static String input(Step step, int index) {
    return index < step.inputs().size() ? step.inputs().get(index) : "";
  }

  static long integer(Step step, String name, long otherwise) {
    Wire.Attribute attribute = attribute(step, name);
    return attribute == null ? otherwise : attribute.getInteger();
  }

  static float real(Step step, String name, float otherwise) {
    Wire.Attribute attribute = attribute(step, name);
    return attribute == null ? otherwise : attribute.getNumber();
  }

  static String text(Step step, String name, String otherwise) {
    Wire.Attribute attribute = attribute(step, name);
    return attribute == null ? otherwise : attribute.getText();
  }

  static Wire.@Nullable Attribute attribute(Step step, String name) {
    for (Wire.Attribute attribute : step.attributes()) {
      if (attribute.getName().equals(name)) {
        return attribute;
      }
    }
    return null;
  }

  static Wire.Attribute attribute(String name, long value) {
    return Wire.Attribute.newBuilder()
        .setName(name)
        .setType(TensorReader.INT)
        .setInteger(value)
        .build();
  }

  static Step withInput(Step step, int index, String name) {
    List<String> inputs = new ArrayList<>(step.inputs());
    inputs.addAll(Collections.nCopies(Math.max(0, index + 1 - inputs.size()), ""));
    inputs.set(index, name);
    return new Step(
        step.name(), step.kind(), step.operator(), inputs, step.outputs(), step.attributes());
  }

  static Step withOperator(Step step, OnnxOperator operator) {
    return new Step(
        step.name(), step.kind(), operator, step.inputs(), step.outputs(), step.attributes());
  }
}
