package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.NodeGraph.DEQUANTISE;
import static org.hexagondiff.onnx.NodeGraph.QUANTISE;
import static org.hexagondiff.onnx.NodeGraph.input;
import static org.hexagondiff.onnx.NodeGraph.integer;
import static org.hexagondiff.onnx.NodeGraph.is;
import static org.hexagondiff.onnx.NodeGraph.withInput;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.StepFunctions;
import org.jspecify.annotations.Nullable;

/**
 * What a default session of onnxruntime 1.26 does to a graph with quantisers before it {@link
 * SessionFusions fuses} them, in its order. Where that cannot be told, the node is refused.
 */
final class SessionRewrites {
  /** The operators past which it copies a quantiser. */
  private static final Set<String> MOVING =
      Set.of("MaxPool", "Reshape", "Transpose", "Squeeze", "Unsqueeze", "Slice");

  private static final Set<String> WEIGHING = Set.of("Conv", "ConvTranspose", "Gemm", "MatMul");

  private static final String QUANTISES = "quantises its float weights or bias";
  private static final String STORE_CODES = "store them as codes, and the bias as int32";

  final NodeGraph nodes;
  final GraphBuilder graph;
  final int opset;
  private final List<String> wanted;

  /** The outputs of the Gemms that were a MatMul and an Add. */
  final Set<String> joined = new HashSet<>();

  private final Map<List<Object>, Step> quantisers = new HashMap<>();

  SessionRewrites(NodeGraph nodes, GraphBuilder graph, int opset, List<String> wanted) {
    this.nodes = nodes;
    this.graph = graph;
    this.opset = opset;
    this.wanted = wanted;
  }

  /** Without {@code codes}, the graph has no dequantiser. */
  void apply(SessionInputs inputs, boolean codes) {
    new SessionShapes(nodes, opset).drop(steps(), inputs.unsized(steps()));
    forEach(new SessionSlips(this)::check);
    if (!codes) {
      return;
    }
    Schedule.of(nodes.producers, wanted).forEach(step -> requireStored(step, inputs));
    forEach(this::requirePlainGemm);
    forEach(this::mergeTwoPairs);
    forEach(this::mergeEqualQuantisers);
    forEach(this::copyForwards);
    List<Step> backwards = steps();
    Collections.reverse(backwards);
    backwards.forEach(this::copyBackwards);
    forEach(new SessionDrops(this)::check);
    forEach(this::transposeWeights);
    forEach(this::addBias);
    forEach(this::quantiseWeights);
    forEach(this::dropClip);
    forEach(this::makeUnsigned);
    forEach(new SessionFusions(this)::fuse);
  }

  List<Step> steps() {
    List<Step> steps = new ArrayList<>(Schedule.of(nodes.producers, wanted));
    steps.removeIf(
        step -> step.outputs().isEmpty() || nodes.constant(step.outputs().get(0)) != null);
    return steps;
  }

  /** Goes through the computed steps in order, each as it is by then. */
  private void forEach(Consumer<Step> rewrite) {
    for (Step step : steps()) {
      rewrite.accept(nodes.producers.getOrDefault(step.outputs().get(0), step));
    }
  }

  void note(Step step, String cause, @Nullable String cure) {
    graph.departures.note(Backend.ONNXRUNTIME, new Departure(step.name(), cause, cure));
  }

  /** Only a reading for onnxruntime goes on with the changed nodes, and so only that is refused. */
  void refuse(Step step, String why) {
    note(step, why, null);
    if (graph.departures.backend() != Backend.STANDARD) {
      throw step.blame(new Refusal("a default session " + why));
    }
  }

  /** What a session fuses depends on whether it takes these for constants. */
  private void requireStored(Step step, SessionInputs inputs) {
    boolean quantiser = is(step, QUANTISE) || is(step, DEQUANTISE);
    boolean weighs = WEIGHING.contains(step.kind()) && nodes.before(step, 0, DEQUANTISE) != null;
    for (int k = quantiser ? 0 : 1; (quantiser || weighs) && k < step.inputs().size(); k++) {
      if (inputs.mayReplace(input(step, k))) {
        refuse(step, "fuses in other ways where initializers are listed as inputs; unlist them");
      }
    }
  }

  /** A Gemm takes in a Transpose or a Sum beside it, and then fuses in other ways. */
  private void requirePlainGemm(Step step) {
    boolean gemm = is(step, "Gemm");
    if (!(gemm || !addend(step).isEmpty()) || dequantiser(input(step, 1)) == null) {
      return;
    }
    Step flip = nodes.before(step, 0, "Transpose");
    Wire.Attribute order = flip == null ? null : NodeGraph.attribute(flip, "perm");
    boolean flipped =
        (flip != null && (order == null || order.getIntegersCount() == 2))
            || (gemm && nodes.before(step, 1, "Transpose") != null);
    Step next = nodes.after(step);
    if ((flipped && dequantiser(input(step, 0)) == null)
        || (gemm && input(step, 2).isEmpty() && (is(next, "Transpose") || is(next, "Sum")))) {
      refuse(step, "may merge a Transpose or Sum into it before it fuses the weights");
    }
  }

  /** The one behind a tensor, if the nodes between them only move or cast its values. */
  private @Nullable Step dequantiser(String name) {
    Step source = nodes.producer(name);
    while (source != null && (MOVING.contains(source.kind()) || is(source, "Cast"))) {
      source = nodes.producer(input(source, 0));
    }
    return source != null && is(source, DEQUANTISE) ? source : null;
  }

  boolean isPair(@Nullable Step quantiser, Step back) {
    return quantiser != null
        && is(back, DEQUANTISE)
        && nodes.number(input(quantiser, 1)) == nodes.number(input(back, 1))
        && nodes.number(input(quantiser, 2)) == nodes.number(input(back, 2));
  }

  /** Two quantisers in a row become one, over the range that both have. */
  private void mergeTwoPairs(Step second) {
    Step between = is(second, QUANTISE) ? nodes.before(second, 0, DEQUANTISE) : null;
    Step first = between == null ? null : nodes.before(between, 0, QUANTISE);
    if (between == null
        || first == null
        || !isPair(first, between)
        || nodes.readers(first).size() + nodes.readers(between).size() != 2
        || nodes.scaleType(first) != ElementType.FLOAT32
        || !nodes.readers(second).stream().allMatch(back -> isPair(second, back))) {
      return;
    }
    ElementType codes = Objects.requireNonNull(nodes.codes(first));
    if (codes != nodes.codes(second) || codes.bits() < Byte.SIZE) {
      return;
    }
    String scale = input(first, 1);
    String zero = input(first, 2);
    if (!isPair(second, between)) {
      float lowest = Math.max(number(first, codes.least), number(second, codes.least));
      float highest = Math.min(number(first, codes.greatest), number(second, codes.greatest));
      float step = (highest - lowest) / (float) (codes.greatest - codes.least);
      float offset = (float) codes.least - lowest / step;
      scale = nodes.define(Constant.scalar(ElementType.FLOAT32, step));
      double away = Math.copySign(Math.floor(Math.abs((double) offset) + 0.5), offset);
      zero = nodes.define(Constant.scalar(codes, away + 0.0));
      note(second, "merges two quantisers into one with a new scale", "keep only one of them");
    }
    for (Step back : nodes.readers(second)) {
      nodes.put(withInput(withInput(back, 1, scale), 2, zero));
    }
    nodes.add(second.name(), QUANTISE, List.of(input(first, 0), scale, zero), output(second));
  }

  /** The float32 that a code stands for. */
  private float number(Step quantiser, double code) {
    return (float) (code - nodes.number(input(quantiser, 2)))
        * (float) nodes.number(input(quantiser, 1));
  }

  private static String output(Step step) {
    return step.outputs().get(0);
  }

  private void mergeEqualQuantisers(Step step) {
    if (is(step, QUANTISE) && nodes.isPerTensor(step)) {
      List<Object> key =
          List.of(
              nodes.source(input(step, 0)),
              nodes.number(input(step, 1)),
              nodes.source(input(step, 2)),
              step.attributes());
      Step earlier = quantisers.putIfAbsent(key, step);
      if (earlier != null) {
        nodes.add(step.name(), "Identity", List.of(output(earlier)), output(step));
      }
    }
  }

  private boolean moves(Step step) {
    return MOVING.contains(step.kind()) && (opset >= 12 || !step.kind().equals("MaxPool"));
  }

  /** Adds a quantiser and its inverse, with the numbers of another. Returns the quantiser. */
  private Step addPair(Step like, String from, String to) {
    String zero = nodes.zero(like);
    String codes =
        nodes.add(like.name(), QUANTISE, List.of(from, input(like, 1), zero), nodes.fresh());
    nodes.add(like.name(), DEQUANTISE, List.of(codes, input(like, 1), zero), to);
    return Objects.requireNonNull(nodes.producers.get(codes));
  }

  boolean canBeCopied(Step quantiser) {
    ElementType codes = nodes.codes(quantiser);
    return nodes.isPerTensor(quantiser)
        && nodes.scaleType(quantiser) == ElementType.FLOAT32
        && codes != null
        && codes.bits() <= Short.SIZE;
  }

  private void copyForwards(Step step) {
    Step source = moves(step) ? nodes.before(step, 0, DEQUANTISE) : null;
    if (source != null
        && canBeCopied(source)
        && nodes.readers(step).stream().noneMatch(reader -> is(reader, QUANTISE))) {
      String moved = nodes.fresh();
      nodes.put(
          new Step(
              step.name(),
              step.kind(),
              step.operator(),
              step.inputs(),
              List.of(moved),
              step.attributes()));
      addPair(source, moved, output(step));
    }
  }

  private void copyBackwards(Step step) {
    Step quantiser = step;
    while (is(quantiser, QUANTISE) && canBeCopied(quantiser)) {
      Step moving = nodes.producer(input(quantiser, 0));
      if (moving == null
          || !moves(moving)
          || nodes.readers(moving).size() != 1
          || nodes.before(moving, 0, DEQUANTISE) != null) {
        return;
      }
      String rounded = nodes.fresh();
      quantiser = addPair(quantiser, input(moving, 0), rounded);
      nodes.put(withInput(moving, 0, rounded));
    }
  }

  /** The codes of a matrix are transposed in the place of their numbers. */
  private void transposeWeights(Step step) {
    if (!Set.of("MatMul", "Gemm", "Conv").contains(step.kind())) {
      return;
    }
    Step moved = nodes.producer(input(step, 1));
    Step source = dequantiser(input(step, 1));
    Constant codes = source == null ? null : nodes.constant(input(source, 0));
    if (moved == null || source == null || codes == null || is(moved, DEQUANTISE)) {
      return;
    }
    if (!is(moved, "Transpose")
        || nodes.before(moved, 0, DEQUANTISE) == null
        || codes.rank() != 2
        || !nodes.isPerTensor(source)) {
      if (!is(step, "Conv") || nodes.before(step, 0, DEQUANTISE) != null) {
        refuse(step, "may fuse weights that are rearranged after DequantizeLinear; store them so");
      }
      return;
    }
    Wire.Attribute order = NodeGraph.attribute(moved, "perm");
    int first = order == null || order.getIntegers(0) != 0 ? 1 : 0;
    Indexing flipped = new Indexing(graph.budget(), codes.shape(), new int[] {first, 1 - first});
    String stored =
        nodes.define(codes.selected(graph.budget(), flipped.shape(), flipped.sources()));
    List<String> inputs = List.of(stored, input(source, 1), nodes.zero(source));
    nodes.put(withInput(step, 1, nodes.add(source.name(), DEQUANTISE, inputs, nodes.fresh())));
  }

  /** The stored numbers, or else codes, behind a step's second input. */
  @Nullable Constant weights(Step step) {
    Step source = nodes.before(step, 1, DEQUANTISE);
    return nodes.constant(source == null ? input(step, 1) : input(source, 0));
  }

  /** The other term of the Add that alone reads a product with a matrix; empty if there is none. */
  String addend(Step step) {
    Constant weights = step.kind().equals("MatMul") ? weights(step) : null;
    Step sum = nodes.after(step);
    if (weights == null || weights.rank() != 2 || !sum.kind().equals("Add")) {
      return "";
    }
    String other = input(sum, nodes.source(input(sum, 0)).equals(output(step)) ? 1 : 0);
    Constant constant = nodes.constant(other);
    return constant != null
            && constant.size() == 1
            && (constant.rank() == 0 || weights.shape()[1] > 1)
        ? ""
        : other;
  }

  /** A MatMul of codes and an Add become a Gemm. Past two axes that depends on declared shapes. */
  private void addBias(Step step) {
    String addend = nodes.before(step, 0, DEQUANTISE) == null ? "" : addend(step);
    if (!addend.isEmpty()) {
      List<String> inputs = List.of(input(step, 0), input(step, 1), addend);
      String sum = nodes.add(step.name(), "Gemm", inputs, output(nodes.after(step)));
      joined.add(sum);
      note(step, "fuses a MatMul with its Add", null);
    }
  }

  boolean endsInQuantiser(Step step) {
    Step next = nodes.after(step);
    return is(next, QUANTISE) || ((is(next, "Relu") || is(next, "Clip")) && endsInQuantiser(next));
  }

  private boolean isStoredFloat(String name) {
    Constant constant = nodes.constant(name);
    return constant != null && constant.type() == ElementType.FLOAT32 && !isDequantised(name);
  }

  private boolean isDequantised(String name) {
    Step source = nodes.producer(name);
    return source != null && is(source, DEQUANTISE);
  }

  /** Between two quantisers, float weights become int8, and a float bias int32. */
  private void quantiseWeights(Step given) {
    Step source = nodes.before(given, 0, DEQUANTISE);
    if (source == null || !(WEIGHING.contains(given.kind()) || is(given, "Pad"))) {
      return;
    }
    Step next = nodes.after(given);
    boolean floats = isStoredFloat(input(given, 1));
    boolean absorbs =
        is(given, "Pad")
            ? Set.of("Conv", "MaxPool", "AveragePool").contains(next.kind())
            : floats
                && (is(next, "BatchNormalization")
                    || (is(given, "Conv")
                        && (is(next, "Add") || is(next, "Mul"))
                        && isStoredFloat(input(next, 1))));
    if (absorbs && endsInQuantiser(next)) {
      refuse(given, "may merge it with " + next.kind() + " and then run both on codes");
      return;
    }
    Step stored = nodes.before(given, 1, DEQUANTISE);
    String bias = input(given, 2);
    Constant shifts = isStoredFloat(bias) ? nodes.constant(bias) : null;
    if (is(given, "MatMul")
        || is(given, "Pad")
        || !nodes.isPerTensor(source)
        || !endsInQuantiser(given)
        || (bias.isEmpty() ? !floats : shifts == null || shifts.rank() != 1)
        || (!floats && (stored == null || !scalesChannels(given, stored, shifts)))) {
      return;
    }
    note(given, QUANTISES, STORE_CODES);
    Step step = floats ? withInput(given, 1, quantised(given)) : given;
    if (shifts != null) {
      Step weights = Objects.requireNonNull(nodes.before(step, 1, DEQUANTISE));
      Constant scales = Objects.requireNonNull(nodes.constant(input(weights, 1)));
      float inputScale = (float) nodes.number(input(source, 1));
      Constant steps =
          StepFunctions.apply(
              graph.budget(), scales, ElementType.FLOAT32, (j, s) -> inputScale * (float) s);
      Constant codes =
          StepFunctions.apply(
              graph.budget(),
              shifts,
              ElementType.FLOAT64,
              (j, b) -> Math.rint((float) b / (float) steps.at(j)));
      if (!Arrays.stream(codes.values()).allMatch(ElementType.INT32::holds)) {
        refuse(given, "overflows int32 when it quantises the bias");
        return;
      }
      List<String> inputs =
          List.of(nodes.define(codes.typed(ElementType.INT32)), nodes.define(steps));
      String back = nodes.fresh();
      nodes.put(
          new Step(
              step.name(),
              DEQUANTISE,
              source.operator(),
              inputs,
              List.of(back),
              List.of(NodeGraph.attribute("axis", 0))));
      step = withInput(step, 2, back);
    }
    nodes.put(step);
  }

  /** Whether the weights have one scale, or one for each of the bias's channels. */
  private boolean scalesChannels(Step step, Step weights, @Nullable Constant bias) {
    Constant scales = nodes.constant(input(weights, 1));
    Constant codes = weights(step);
    if (scales == null || bias == null || scales.size() == 1) {
      return scales != null;
    }
    int channels = is(step, "Gemm") && integer(step, "transB", 0) == 0 ? 1 : 0;
    return codes != null
        && scales.rank() == 1
        && scales.size() == bias.size()
        && integer(weights, "block_size", 0) == 0
        && Math.floorMod(integer(weights, "axis", 1), codes.rank()) == channels;
  }

  /** Spreads a step's float weights, and zero, over all int8 codes. Returns what it then reads. */
  private String quantised(Step step) {
    Constant weights = Objects.requireNonNull(nodes.constant(input(step, 1)));
    float least = (float) Math.min(0, Arrays.stream(weights.values()).min().orElse(0));
    float most = (float) Math.max(0, Arrays.stream(weights.values()).max().orElse(0));
    float scale = least == most ? 1 : (most - least) / 255;
    double zero = Math.rint(Math.max(-128, Math.min(127, -128 - least / scale)));
    String steps = nodes.define(Constant.scalar(ElementType.FLOAT32, scale));
    String zeros = nodes.define(Constant.scalar(ElementType.INT8, zero + 0.0));
    Constant codes =
        StepFunctions.apply(
            graph.budget(),
            weights,
            ElementType.INT8,
            (j, w) -> Math.max(-128, Math.min(127, Math.rint((float) w / scale) + zero)));
    return nodes.add(
        step.name(), DEQUANTISE, List.of(nodes.define(codes), steps, zeros), nodes.fresh());
  }

  /** A Relu or Clip goes where the quantiser after it saturates no later. */
  private void dropClip(Step step) {
    boolean relu = step.kind().equals("Relu");
    Step next = relu || step.kind().equals("Clip") ? nodes.after(step) : NodeGraph.OUTPUT;
    ElementType codes = is(next, QUANTISE) && canBeCopied(next) ? nodes.codes(next) : null;
    if (codes == null || input(next, 2).isEmpty()) {
      return;
    }
    // A Relu before a Clip has become that one's lower limit.
    Step before = relu ? null : nodes.before(step, 0, "Relu");
    Step first = before != null && nodes.readers(before).size() == 1 ? before : step;
    float lowest = limit(step, "min", 1, -Float.MAX_VALUE);
    lowest = is(first, "Relu") ? Math.max(0, lowest) : lowest;
    float slack = Math.ulp(1f);
    if (relu
        ? nodes.number(input(next, 2)) == codes.least
        : lowest - number(next, codes.least) <= slack
            && number(next, codes.greatest) - limit(step, "max", 2, Float.MAX_VALUE) <= slack) {
      nodes.add(step.name(), "Identity", List.of(input(first, 0)), output(step));
    }
  }

  float limit(Step clip, String attribute, int index, float open) {
    return input(clip, index).isEmpty()
        ? NodeGraph.real(clip, attribute, open)
        : (float) nodes.number(input(clip, index));
  }

  /** On x86, int8 codes become uint8 where one node alone reads their numbers. */
  private void makeUnsigned(Step step) {
    Step back = is(step, QUANTISE) ? nodes.after(step) : NodeGraph.OUTPUT;
    double zero = is(back, DEQUANTISE) ? nodes.number(input(step, 2)) : Double.NaN;
    if (zero == nodes.number(input(back, 2))
        && nodes.codes(step) == ElementType.INT8
        && nodes.readers(back).size() == 1
        && NodeGraph.attribute(step, "output_dtype") == null) {
      String shifted = nodes.define(Constant.scalar(ElementType.UINT8, zero + 128));
      nodes.put(withInput(back, 2, shifted));
      nodes.put(withInput(step, 2, shifted));
    }
  }
}
