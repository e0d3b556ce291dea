package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends layers to a graph; each method returns the tensor that holds its result. Layers are
 * merged or dropped only where that is exact, so the result may be an earlier tensor.
 */
public final class GraphBuilder {
  public static final int INPUT = 0;
  private static final int MAX_LAYER_NEURONS = 1 << 24;
  private static final int MAX_NEURONS = 1 << 28;

  /** About what a layer's own objects take, whatever its size. */
  private static final int LAYER_BYTES = 256;

  public final Departures departures = new Departures();

  final Masks masks = new Masks(this);

  private final MemoryBudget budget;
  private final List<Node> nodes = new ArrayList<>();
  private final List<@Nullable Selection> selections = new ArrayList<>();
  private final BitSet described = new BitSet();
  private final BitSet uniform = new BitSet();
  private List<String> stored = List.of();
  private double drift;
  private boolean driftIsHeld;
  private long neurons;
  private boolean isOutline;
  private int probabilities = -1;
  private int logits = -1;

  public GraphBuilder(int inputs) {
    this("input", inputs, new MemoryBudget(Long.MAX_VALUE / 2));
  }

  public GraphBuilder(String inputName, int inputs, MemoryBudget budget) {
    this.budget = budget;
    append(new Node(inputName, new Layer.Input(inputs)), null);
  }

  public MemoryBudget budget() {
    return budget;
  }

  Node node(int tensor) {
    return nodes.get(tensor);
  }

  /**
   * Makes this the graph of an outline. A bias or an epsilon then stays a layer of its own, under
   * its node's name, and an operator may be opaque.
   */
  public void startOutline() {
    isOutline = true;
  }

  public boolean isOutline() {
    return isOutline;
  }

  /** All layers so far, whether they feed an output or not. */
  public List<Node> nodes() {
    return List.copyOf(nodes);
  }

  public Layer layer(int tensor) {
    return nodes.get(tensor).layer();
  }

  /** Whether a tensor's layer holds the very numbers that the model means and a runtime uses. */
  public boolean isExact(int tensor) {
    return nodes.get(tensor).derivation().isEmpty() && nodes.get(tensor).drift() == 0;
  }

  /** Whether some neuron includes a huge constant, such as a mask. */
  public boolean isMasked(int tensor) {
    return masks.levels(tensor) != null;
  }

  /** About the huge constant that a neuron includes, or 0. */
  public double maskOf(int tensor, int neuron) {
    double[] levels = masks.levels(tensor);
    return levels == null ? 0 : levels[neuron];
  }

  /** Whether a constant stands for minus infinity. */
  public static boolean isBottom(double constant) {
    return constant <= Masks.BOTTOM;
  }

  /** Whether a constant can be subtracted and added back without costing a value its digits. */
  public static boolean isModerate(double... constants) {
    for (double constant : constants) {
      if (!(Math.abs(constant) <= Masks.MODERATE)) {
        return false;
      }
    }
    return true;
  }

  /** The tensor that holds a tensor's values before any rearrangement. */
  public int source(int tensor) {
    Selection selection = selections.get(tensor);
    return selection == null ? tensor : selection.input;
  }

  /** Where a neuron stands in its tensor's {@link #source}; -1 if it is a zero from outside. */
  public int source(int tensor, int neuron) {
    Selection selection = selections.get(tensor);
    return selection == null ? neuron : selection.sources[neuron];
  }

  /** The number of tensors so far. */
  public int tensors() {
    return nodes.size();
  }

  public int size(int tensor) {
    return nodes.get(tensor).layer().size();
  }

  /** Gives a tensor its {@link Node#shape}, unless it has one: a later reshape is only a view. */
  public void describe(int tensor, int[] shape) {
    if (!described.get(tensor)) {
      described.set(tensor);
      Node node = nodes.get(tensor);
      nodes.set(
          tensor,
          new Node(
              node.name(),
              node.layer(),
              node.derivation(),
              shape,
              node.stored(),
              node.drift(),
              node.ceiling(),
              node.biasNode()));
    }
  }

  /**
   * Adds a product that stands for other operations, which a runtime may get wrong by this share.
   */
  public int add(String name, Layer.Product layer, double share) {
    return append(new Node(name, layer, "", new int[] {layer.size()}, List.of(), share), null);
  }

  /** Makes it a condition of the graph that a mask outweighs a tensor's values, if it is finite. */
  public void requireOutweighed(int tensor, double mask) {
    if (Double.isFinite(mask)) {
      masks.imposeCeilings(tensor, new double[] {mask});
    }
  }

  /** Tells the graph from an equal one that treats NaN in another way, which no layer shows. */
  public void noteTreatmentOfNan(String treatment) {
    impose(INPUT, new Ceiling(Double.MAX_VALUE, treatment));
  }

  /** Makes it a condition of the graph that no neuron of a tensor is larger than this. */
  public void requireWithin(int tensor, double size) {
    impose(tensor, new Ceiling(size, "within " + size));
  }

  void impose(int tensor, Ceiling ceiling) {
    nodes.set(tensor, nodes.get(tensor).under(ceiling));
  }

  /** Sets {@link Node#stored} and {@link Node#drift} for the layers that follow. */
  public void drawOn(List<String> names, double relativeDrift) {
    stored = names;
    drift = relativeDrift;
    driftIsHeld = false;
  }

  /**
   * Makes sure that some layer holds the current drift: a constant that is 0 or 1 as a real number
   * leaves no layer behind, but a runtime may get another.
   */
  public int holdDrift(String name, int tensor) {
    if (drift == 0 || driftIsHeld) {
      return tensor;
    }
    SparseRows rows = SparseRows.diagonal(budget, size(tensor), new double[] {1}, 0);
    return append(new Node(name, rows.over(tensor)), null);
  }

  /** The values of a tensor that is computed from constants alone; null if the input reaches it. */
  public @Nullable FoldedConstant fold(int tensor) {
    return new ConstantFolding(this).of(tensor);
  }

  /** Adds a layer whose numbers are exact. */
  public int add(String name, Layer layer) {
    return add(name, layer, "");
  }

  /** Adds a layer with its {@link Node#derivation}. */
  @SuppressWarnings("ReferenceEquality") // A layer that does not fold is returned as it is.
  public int add(String name, Layer layer, String derivation) {
    // The checks below scan the input, so they are paid for even where nothing is allocated.
    budget.spend(layer instanceof Layer.Unary reader ? size(reader.input()) / Byte.SIZE : 0);
    Selection before = layer instanceof Layer.Unary unary ? selections.get(unary.input()) : null;
    Layer folded = before == null ? layer : before.foldedInto(layer, budget);
    if (before != null && folded != layer) {
      return add(name, folded, Derivation.moved(derivation, "columns", before.sources));
    }
    if (!(layer instanceof Layer.Sparse sparse)) {
      return append(new Node(name, layer, derivation), null);
    }
    int input = sparse.input();
    Selection selection = derivation.isEmpty() ? Selection.of(sparse, size(input), budget) : null;
    if (selection != null) {
      if (Selection.isShift(sparse, size(input))) {
        return input;
      }
      Node source = nodes.get(input);
      if (source.layer() instanceof Layer.Sparse rows && Selection.isElementwise(rows)) {
        String moved = Derivation.moved(source.derivation(), "rows", selection.sources);
        int tensor = addAs(source, selection.rowsOf(rows, budget), moved);
        uniform.set(tensor, uniform.get(input));
        return tensor;
      }
    } else if (!isOutline) {
      int merged = new TokenBias(this).merged(sparse, derivation);
      if (merged >= 0) {
        return merged;
      }
    }
    return append(new Node(name, layer, derivation), selection);
  }

  /** Adds a layer whose numbers come from an earlier node. */
  int addAs(Node origin, Layer layer, String derivation) {
    List<String> names = stored;
    double current = drift;
    boolean held = driftIsHeld;
    drawOn(origin.stored(), origin.drift());
    int tensor = holdDrift(origin.name(), add(origin.name(), layer, derivation));
    driftIsHeld = held || drift >= current;
    stored = names;
    drift = current;
    return tensor;
  }

  List<String> stored() {
    return stored;
  }

  double drift() {
    return drift;
  }

  /** Adds {@code out[j] = bias[j] + sum in[i] * weights[i * bias.length + j]}. */
  public int dense(String name, int input, double[] weights, double[] bias) {
    return add(name, new Layer.Dense(input, weights, bias));
  }

  public int activate(String name, int input, Activation activation) {
    Layer source = nodes.get(input).layer();
    if (isRelu(activation) && source instanceof Layer.Nonlinear last && isRelu(last.activation())) {
      return input;
    }
    // A permutation is pushed past the activation, where it often meets its inverse.
    Selection before = selections.get(input);
    if (before != null && before.isPermutation()) {
      int activated = add(name, new Layer.Nonlinear(before.input, size(input), activation));
      return select(nodes.get(input).name(), activated, before.sources);
    }
    if (source instanceof Layer.Sparse rows) {
      int[] inverse = Selection.unscrambling(rows, size(rows.input()), budget);
      if (inverse != null) {
        int activated = activate(name, select(name, input, inverse), activation);
        return select(name, activated, rows.columns());
      }
    }
    return add(name, new Layer.Nonlinear(input, size(input), activation));
  }

  /** The same for a function that tends to zero on the left, which minus infinity may feed. */
  public int activateVanishing(String name, int input, Activation activation) {
    double[] levels = masks.levels(input);
    if (levels == null
        || Arrays.stream(levels).noneMatch(level -> level == Double.NEGATIVE_INFINITY)) {
      return activate(name, input, activation);
    }
    int[] live = budget.ints(levels.length, j -> levels[j] <= Masks.BOTTOM ? -1 : j);
    return select(name, activate(name, masks.cleared(input), activation), live);
  }

  private static boolean isRelu(Activation activation) {
    return activation instanceof Rectifier rectifier && rectifier.leak() == 0;
  }

  public int sum(String name, int left, int right) {
    return add(name, new Layer.Sum(left, right, size(left)));
  }

  /** Adds {@code out[j] = in[sources[j]]}, or zero where the source is negative. */
  public int select(String name, int input, int[] sources) {
    SparseRows rows = new SparseRows(budget, sources.length, sources.length);
    for (int source : sources) {
      rows.term(source, 1);
      rows.endRow(0);
    }
    return add(name, rows.over(input));
  }

  /** A tensor's shape, or its input's for an activation within an operator, which has none yet. */
  int[] imageShape(int tensor) {
    return !described.get(tensor) && layer(tensor) instanceof Layer.Nonlinear layer
        ? nodes.get(layer.input()).shape()
        : nodes.get(tensor).shape();
  }

  void markUniform(int tensor) {
    uniform.set(tensor);
  }

  /** Whether an inexact layer is known to multiply all its inputs by the same real number. */
  boolean isUniform(int tensor) {
    return uniform.get(tensor);
  }

  void markSoftmax(int input, int output) {
    logits = input;
    probabilities = output;
  }

  /** Whether a tensor is known to be one softmax. */
  public boolean sumsToOne(int tensor) {
    return tensor == probabilities;
  }

  /** Returns the graph of the layers that feed {@code output}. */
  public Graph build(int output) {
    return build(output, output == probabilities ? logits : output);
  }

  /** The same with its {@link Graph#logits}. More layers may be added afterwards. */
  public Graph build(int output, int scores) {
    Graph graph = Compaction.of(nodes, output, scores);
    for (Node node : graph.nodes()) {
      if (node.layer() instanceof Layer.Sparse sparse
          && Double.isInfinite(Numbers.of(sparse.bias()).largest())) {
        throw new Refusal(
            "node '" + node.name() + "' has an infinite constant that no maximum or softmax drops");
      }
    }
    return graph;
  }

  private int append(Node node, @Nullable Selection selection) {
    Layer layer = node.layer();
    if (layer.size() < 1 || layer.size() > MAX_LAYER_NEURONS) {
      throw new Refusal(
          "a layer has " + layer.size() + " neurons; the limit is 1 to " + MAX_LAYER_NEURONS);
    }
    neurons += layer.size();
    if (neurons > MAX_NEURONS) {
      throw new Refusal("the network has more than " + MAX_NEURONS + " neurons, the limit");
    }
    budget.spend(LAYER_BYTES);
    LayerParts parts = LayerParts.of(layer);
    requireFinite(parts.numbers());
    // An infinite shift is a mask, which may yet be dropped.
    if (!(layer instanceof Layer.Sparse)) {
      requireFinite(Numbers.of(parts.bias()));
    }
    boolean weighted = selection == null && parts.numbers().length() + parts.bias().length > 0;
    nodes.add(
        weighted
            ? new Node(node.name(), layer, node.derivation(), node.shape(), stored, drift)
            : node);
    driftIsHeld |= weighted;
    selections.add(selection);
    masks.follow(nodes.size() - 1, layer);
    return nodes.size() - 1;
  }

  private static void requireFinite(Numbers numbers) {
    double largest = numbers.largest();
    if (!Double.isFinite(largest)) {
      throw new Refusal("a weight is " + (Double.isNaN(largest) ? "NaN" : "infinite"));
    }
  }
}
