package org.hexagondiff.bound.op;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.stage.SplitBoundary;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.pair.Twin;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.runtime.RuntimeNoise;
import org.jspecify.annotations.Nullable;

/** A pair's operators and stages in order, and the room that they need. Immutable once built. */
public final class Layout {
  public final Pair pair;

  /** The operators of the needed tensors, the input's first. */
  public final Operator[] operators;

  public final List<Stage> stages = new ArrayList<>();

  /** The size of each needed tensor, and 0 for the others. */
  public final int[] sizes;

  /** Each tensor's inputs, since a layer makes that array anew. */
  public final int[][] inputs;

  public final double gamma;

  /** What the bounds cover besides real numbers. */
  public final RuntimeModel runtime;

  /** The longest list of neurons, slots or weights. */
  public final int widest;

  /** The neurons of all tensors, needed or not. */
  public final long neurons;

  /** The most rows in a block. */
  public final int block;

  /** For each tensor, the last operator that is not after it. */
  final int[] operatorAt;

  private final int modelled;
  private final @Nullable Twin[] twins;
  private final int[][] places;
  private final Operator.Spread[] spreads;
  private int slots;
  private boolean spellsOutRounding;

  /**
   * Lays out the tensors that are {@code needed}, which include each one's inputs and twin.
   *
   * @param modelled how many of the tensors the runtime computes; the others only pose the question
   */
  public Layout(Pair pair, boolean[] needed, int modelled, RuntimeModel runtime) {
    this.pair = pair;
    this.modelled = modelled;
    this.runtime = runtime;
    int tensors = needed.length;
    twins = pair.twinOfEachTensor();
    sizes = new int[tensors];
    inputs = new int[tensors][];
    places = new int[tensors][];
    spreads = new Operator.Spread[tensors];
    operatorAt = new int[tensors];
    List<Operator> kept = new ArrayList<>();
    double roundings = 0;
    long neurons = 0;
    int longest = 1;
    for (int tensor = 0; tensor < tensors; ) {
      int end = tensor + (twins[tensor] == null ? 1 : 2);
      for (int own = tensor; own < end; own++) {
        inputs[own] = pair.layer(own).inputs();
        int size = pair.layer(own).size();
        sizes[own] = needed[own] ? size : 0;
        neurons += size;
        longest = Math.max(longest, size);
      }
      Operator operator = pair.layer(tensor).accept(new Operators(tensor, this));
      if (needed[tensor]) {
        kept.add(operator);
      }
      roundings += operator.roundings();
      longest = Math.max(longest, operator.scratch());
      for (; tensor < end; tensor++) {
        places[tensor] = Places.of(pair.layer(tensor), places);
        spreads[tensor] = operator.spread(this);
        operatorAt[tensor] = kept.size() - 1;
      }
    }
    for (Stage stage : stages) {
      longest = Math.max(longest, stage.slots);
    }
    operators = kept.toArray(new Operator[0]);
    gamma = Rounding.gamma(roundings + 4.0 * neurons);
    widest = longest;
    this.neurons = neurons;
    block = neurons > Limits.FULL_BLOCK_NEURONS ? 8 : 32;
  }

  /** The slots of all stages. */
  public int slots() {
    return slots;
  }

  /** Whether a model quantises or rounds some tensor, so that its function has steps. */
  public boolean spellsOutRounding() {
    return spellsOutRounding;
  }

  /** Whether interval arithmetic already gives the ranges that rows would. */
  public boolean hasExactIntervals(int tensor) {
    return spreads[tensor] != Operator.Spread.LOOSE;
  }

  void noteRounding() {
    spellsOutRounding = true;
  }

  Operator.Spread spread(int tensor) {
    return spreads[tensor];
  }

  /** One affine layer is exact over inputs that vary independently. */
  Operator.Spread mixed(int input) {
    return spreads[input] == Operator.Spread.INDEPENDENT
        ? Operator.Spread.EXACT
        : Operator.Spread.LOOSE;
  }

  public @Nullable Twin twin(int tensor) {
    return twins[tensor];
  }

  /** What computes a tensor. Those that only pose the question are real. */
  RuntimeModel runtime(int tensor) {
    return tensor < modelled ? runtime : RuntimeModel.REAL;
  }

  /** A runtime's error in a tensor whose neurons are sums of so many products. */
  RuntimeNoise noise(int tensor, int terms) {
    return runtime(tensor).sum(terms, pair.nodes().get(tensor).drift()).plus(softmaxNoise(tensor));
  }

  /**
   * A runtime divides exponentials by their sum, which is not how a graph spells its last softmax.
   */
  double softmaxNoise(int tensor) {
    boolean ends = endsSoftmax(pair.first(), tensor) || endsSoftmax(pair.second(), tensor);
    return ends ? runtime(tensor).softmax(pair.layer(tensor).size()) : 0;
  }

  private static boolean endsSoftmax(Pair.Ends ends, int tensor) {
    return ends.output() == tensor && ends.logits() != tensor;
  }

  /** Adds the stage over one operand of the layer of {@code tensor}, and of its twin. */
  Stage stage(int tensor, int operand, boolean kinked, int[] partners, SplitBoundary boundary) {
    Stage.Side x = side(tensor, operand);
    Stage.Side y = twins[tensor] == null ? Stage.Side.MISSING : side(tensor + 1, operand);
    return keep(tensor, new Stage(stages.size(), slots, kinked, x, y, partners, boundary));
  }

  /** Adds a stage over the values of a tensor that lies where its {@code input} does. */
  Stage valueStage(int tensor, int input, SplitBoundary boundary) {
    Stage.Side own = new Stage.Side(tensor, places[input]);
    return keep(
        tensor,
        new Stage(stages.size(), slots, false, own, Stage.Side.MISSING, new int[0], boundary));
  }

  private Stage keep(int tensor, Stage stage) {
    if (sizes[tensor] > 0) {
      stages.add(stage);
      slots += stage.slots;
    }
    return stage;
  }

  private Stage.Side side(int tensor, int operand) {
    int input = inputs[tensor][operand];
    return new Stage.Side(input, places[input]);
  }
}
