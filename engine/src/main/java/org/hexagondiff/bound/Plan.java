package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.bound.forward.CostModel;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.stage.Needed;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.pair.Twin;
import org.hexagondiff.runtime.RuntimeModel;
import org.jspecify.annotations.Nullable;

/** What every pass over one pair has in common. Immutable, and shared between threads. */
public final class Plan {
  /**
   * For tests: the forward pass takes every stage, within so many bytes, and then these rows.
   * Threads share even the smallest steps.
   */
  record Forced(long bytes, Screening.Rest rest) {}

  final Layout layout;
  final CostModel costs;
  final @Nullable Forced forced;

  /** What the wanted tensors depend on, and each stage's slots among that. */
  final Needed needed;

  final int[][] neededSlots;

  /** For each stage, the last earlier one over the same hexagons, or -1. */
  final int[] repeats;

  /**
   * Plans passes that end at the tensors {@code wanted}.
   *
   * @param modelled how many of the pair's tensors the networks compute; the rest measure them
   * @param runtime what the bounds cover besides real numbers
   */
  public Plan(Pair pair, int[] wanted, int modelled, RuntimeModel runtime) {
    layout = new Layout(pair, ancestors(pair, wanted), modelled, runtime);
    costs = new CostModel(layout);
    forced = null;
    // A runtime's noise is infinite on a loose variance.
    needed = runtime.isExact() ? Needed.of(pair, wanted) : Needed.ALL;
    neededSlots = new int[layout.stages.size()][];
    repeats = new int[neededSlots.length];
    for (Stage stage : layout.stages) {
      neededSlots[stage.index] = needed.slots(stage);
      repeats[stage.index] = repeated(stage);
    }
  }

  Plan(Plan plan, Forced forced) {
    layout = plan.layout;
    costs = plan.costs;
    this.forced = forced;
    needed = plan.needed;
    neededSlots = plan.neededSlots;
    repeats = plan.repeats;
  }

  /** A normalisation, for one, squares a tensor and then scales it. */
  private int repeated(Stage stage) {
    for (int s = stage.index - 1; s >= 0 && !stage.kinked; s--) {
      Stage other = layout.stages.get(s);
      if (!other.kinked
          && other.xInput == stage.xInput
          && other.yInput == stage.yInput
          && Arrays.equals(other.yNeuron, stage.yNeuron)) {
        return s;
      }
    }
    return Stage.NONE;
  }

  /** Whether a model quantises or rounds some tensor, so that its function has steps. */
  public boolean spellsOutRounding() {
    return layout.spellsOutRounding();
  }

  /** Whether even one block of rows through all layers takes a noticeable time. */
  public boolean isLarge() {
    return costs.isLarge();
  }

  /**
   * A low estimate of the first pass's multiplications, with so many free inputs and this share of
   * unstable kinks.
   */
  public double leastWork(int inputs, double unstable) {
    return costs.leastWork(inputs, unstable);
  }

  private static boolean[] ancestors(Pair pair, int[] wanted) {
    @Nullable Twin[] twins = pair.twinOfEachTensor();
    boolean[] marked = new boolean[twins.length];
    marked[0] = true;
    for (int tensor : wanted) {
      marked[tensor] = true;
    }
    for (int tensor = twins.length - 1; tensor > 0; tensor--) {
      Twin twin = twins[tensor];
      if (twin != null && (marked[twin.first()] || marked[twin.second()])) {
        marked[tensor] = true;
      }
      if (marked[tensor]) {
        for (int input : pair.layer(tensor).inputs()) {
          marked[input] = true;
        }
      }
    }
    return marked;
  }
}
