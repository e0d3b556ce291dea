package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;
import org.hexagondiff.model.Opaque;
import org.hexagondiff.model.Outline;
import org.jspecify.annotations.Nullable;

/**
 * A model as {@link Step}s, which are the same however its normalisations are folded, its operators
 * fused or its tensors laid out. It holds no number for each neuron.
 */
final class NormalForm {
  /** The most layers that are folded into one row. */
  private static final int LONGEST = 64;

  final Outline outline;
  final boolean isFirst;
  final List<Step> steps = new ArrayList<>();
  final List<Step> outputs = new ArrayList<>();

  /** The roundings that were taken out, since the other model has none of their kind. */
  final List<Integer> skipped = new ArrayList<>();

  private final Node[] nodes;
  private final @Nullable Step[] stepAt;

  /** For each tensor, the one that is read in its place. */
  private final int[] standIn;

  /** The tensors behind a function with a domain. Zero times one of them is no constant. */
  private final BitSet mayBeNan = new BitSet();

  NormalForm(Outline outline, boolean isFirst, Outline other) {
    this.outline = outline;
    this.isFirst = isFirst;
    nodes = outline.nodes().toArray(new Node[0]);
    stepAt = new Step[nodes.length];
    standIn = new int[nodes.length];
    Arrays.setAll(standIn, t -> t);
    for (int t = 1; t < nodes.length; t++) {
      boolean partial =
          layer(t) instanceof Layer.Nonlinear function && !function.activation().admits(-2, 2);
      for (int input : layer(t).inputs()) {
        partial |= mayBeNan.get(input);
      }
      mayBeNan.set(t, partial);
    }
    simplify(other);
    findSteps();
    Row row = new Row();
    for (Step step : steps) {
      row.noteGains(step);
    }
  }

  Node node(int tensor) {
    return nodes[tensor];
  }

  Layer layer(int tensor) {
    return nodes[tensor].layer();
  }

  @Nullable Step stepAt(int tensor) {
    return stepAt[tensor];
  }

  /** Merges layers that repeat others, and takes out roundings that could have no partner. */
  private void simplify(Outline other) {
    Set<Step.Kind> unmatched = new LinkedHashSet<>(List.of(Step.Kind.QUANTIZE, Step.Kind.HALF));
    for (Node node : other.nodes()) {
      unmatched.remove(Step.kindOf(node.layer()));
    }
    Map<String, String> absorbed = unmatched.isEmpty() ? Map.of() : absorbed(other);
    int[] readers = readers();
    Map<String, List<Integer>> known = new HashMap<>();
    for (int t = 1; t < nodes.length; t++) {
      if (readers[t] == 0) {
        continue;
      }
      nodes[t] = nodes[t].rewired(standIn);
      if (unmatched.contains(Step.kindOf(layer(t)))) {
        skipped.add(t);
        standIn[t] = inPlaceOfRounding(t, absorbed.getOrDefault(nodes[t].name(), ""));
        continue;
      }
      String key = layer(t).size() + Arrays.toString(layer(t).reads());
      List<Integer> similar = known.get(key);
      if (similar == null) {
        similar = new ArrayList<>();
        known.put(key, similar);
      }
      for (int earlier : similar) {
        standIn[t] = isSame(nodes[earlier], nodes[t]) ? earlier : standIn[t];
      }
      if (standIn[t] == t && similar.size() < LONGEST) {
        similar.add(t);
      }
    }
  }

  /**
   * For each quantiser, the operator that gives its input in the other model alone. Converters drop
   * an activation that the quantiser's clipping makes needless, and keep its tensor's name.
   */
  private Map<String, String> absorbed(Outline other) {
    Map<String, String> operators = new HashMap<>();
    for (Outline.Written node : other.written()) {
      node.outputs().forEach(output -> operators.put(output, node.operator()));
    }
    for (Outline.Written node : outline.written()) {
      node.outputs().forEach(output -> operators.remove(output, node.operator()));
    }
    Map<String, String> absorbed = new HashMap<>();
    for (Outline.Written node : outline.written()) {
      if (node.operator().equals("QuantizeLinear")) {
        absorbed.put(node.name(), operators.getOrDefault(node.inputs().get(0), ""));
      }
    }
    return absorbed;
  }

  /** What a rounding reads, with as much of its clipping as stands for an absorbed operator. */
  private int inPlaceOfRounding(int tensor, String absorbed) {
    int before = beforeRounding(Arrays.asList(nodes), tensor);
    int clipped = layer(tensor).inputs()[0];
    int rectified = before;
    for (int at = clipped; at != before; at = layer(at).inputs()[0]) {
      rectified = layer(at) instanceof Layer.Nonlinear ? at : rectified;
    }
    return absorbed.equals("Clip") ? clipped : absorbed.equals("Relu") ? rectified : before;
  }

  /** The tensor that a rounding reads, before the clipping that belongs to a quantiser. */
  static int beforeRounding(List<Node> nodes, int tensor) {
    Node rounding = nodes.get(tensor);
    int at = rounding.layer().inputs()[0];
    while (rounding.layer() instanceof Layer.Quantize
        && nodes.get(at).name().equals(rounding.name())
        && nodes.get(at).layer() instanceof Layer.Unary part
        && nodes.get(part.input()).layer().size() == part.size()
        && (part instanceof Layer.Nonlinear function
            ? function.activation().equals(Rectifier.RELU)
            : isElementwise(part))) {
      at = part.input();
    }
    return at;
  }

  /** Whether two layers are the same real function of what they read. */
  static boolean isSame(Node a, Node b) {
    LayerParts x = LayerParts.of(a.layer());
    LayerParts y = LayerParts.of(b.layer());
    return a.layer().getClass() == b.layer().getClass()
        && a.layer().size() == b.layer().size()
        && a.derivation().equals(b.derivation())
        && a.ceiling().masks().equals(b.ceiling().masks())
        && Objects.equals(x.activation(), y.activation())
        && Arrays.equals(x.bias(), y.bias())
        && x.numbers().equals(y.numbers())
        && Arrays.deepEquals(x.wiring(), y.wiring());
  }

  /** How many layers and outputs read each tensor; 0 for one that feeds no output. */
  private int[] readers() {
    int[] readers = new int[nodes.length];
    readers[0]++;
    for (Outline.End output : outline.outputs()) {
      readers[standIn[output.tensor()]]++;
    }
    for (int t = nodes.length - 1; t > 0; t--) {
      if (readers[t] > 0) {
        for (int input : reads(t)) {
          readers[input]++;
        }
      }
    }
    return readers;
  }

  int[] reads(int tensor) {
    Opaque opaque = Step.opaque(layer(tensor));
    if (opaque != null) {
      int[] operands = new int[opaque.operands.size()];
      Arrays.setAll(operands, k -> standIn[opaque.operands.get(k)]);
      return operands;
    }
    boolean constant =
        layer(tensor) instanceof Layer.Sparse rows
            && rows.columns().length == 0
            && !mayBeNan.get(rows.input());
    return constant ? new int[0] : layer(tensor).inputs();
  }

  private void findSteps() {
    int[] readers = readers();
    int[] lengths = new int[nodes.length];
    BitSet adds = new BitSet();
    for (int t = 0; t < nodes.length; t++) {
      if (readers[t] == 0) {
        continue;
      }
      Step.Kind kind = Step.kindOf(layer(t));
      boolean sums = layer(t) instanceof Layer.Sum;
      int length = 1;
      for (int input : reads(t)) {
        sums |= adds.get(input);
        length += lengths[input];
      }
      boolean folds = layer(t) instanceof Layer.Sum || isElementwise(layer(t));
      if (folds && length <= LONGEST && !(sums && readers[t] > 1)) {
        lengths[t] = length;
        adds.set(t, sums);
      } else {
        int[] operands = kind == Step.Kind.SUM ? new int[] {t} : reads(t);
        stepAt[t] = add(new Step(this, kind, nodes[t].name(), t, operands), reads(t));
      }
    }
    for (Outline.End output : outline.outputs()) {
      int[] read = {standIn[output.tensor()]};
      outputs.add(add(new Step(this, Step.Kind.OUTPUT, output.name(), read[0], read), read));
    }
  }

  private Step add(Step step, int[] read) {
    Set<Step> sources = new LinkedHashSet<>();
    for (int tensor : read) {
      addSources(tensor, sources, new ArrayList<>());
    }
    for (Step source : sources) {
      step.sources.add(source);
      source.readers.add(step);
    }
    if (step.kind == Step.Kind.LINEAR) {
      step.weights = new Weights(nodes[step.tensor], layer(read[0]));
    }
    steps.add(step);
    return step;
  }

  private void addSources(int tensor, Set<Step> sources, List<Node> path) {
    Step source = stepAt[tensor];
    if (source != null) {
      sources.add(source);
      if (source.weights != null) {
        source.weights.noteScales(path);
      }
      return;
    }
    path.add(nodes[tensor]);
    for (int input : reads(tensor)) {
      addSources(input, sources, path);
    }
    path.remove(path.size() - 1);
  }

  /** Whether a layer only moves, scales and shifts. */
  static boolean isElementwise(Layer layer) {
    if (layer instanceof Layer.Convolution convolution) {
      Window window = convolution.window();
      return window.inputsPerGroup() == 1
          && window.outputsPerGroup() == 1
          && Weights.isPoint(window.rows())
          && Weights.isPoint(window.columns());
    }
    if (!(layer instanceof Layer.Sparse rows)) {
      return false;
    }
    int[] starts = rows.starts();
    for (int j = 1; j < starts.length; j++) {
      if (starts[j] - starts[j - 1] > 1) {
        return false;
      }
    }
    return true;
  }

  /** See {@link Step#run}. A step's own layer is looked into only if it is {@code opened}. */
  int run(int tensor, boolean opened) {
    Layer layer = layer(tensor);
    Step step = opened ? null : stepAt[tensor];
    if (step != null) {
      int whole = step.weights == null ? layer.size() : step.weights.positions;
      return step.order == null ? whole : 1;
    } else if (layer instanceof Layer.Sum sum) {
      return gcd(run(sum.left(), false), run(sum.right(), false));
    } else if (layer instanceof Layer.Convolution scaling) {
      return gcd(scaling.window().outputPositions(), run(scaling.input(), false));
    }
    return 1;
  }

  static int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
  }

  /** Whether two tensors come from partners, in their own order, by the very same layers. */
  boolean isSamePath(int tensor, boolean opened, NormalForm other, int theirs) {
    Step own = opened ? null : stepAt[tensor];
    Step their = opened ? null : other.stepAt[theirs];
    if (own != null || their != null) {
      return own != null
          && their != null
          && Objects.equals(own.partner, their)
          && their.order == null;
    }
    boolean same = isSame(nodes[tensor], other.nodes[theirs]);
    int[] read = reads(tensor);
    int[] also = other.reads(theirs);
    for (int k = 0; same && k < read.length; k++) {
      same = isSamePath(read[k], false, other, also[k]);
    }
    return same;
  }
}
