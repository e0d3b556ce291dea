package org.hexagondiff.bound;

import org.hexagondiff.bound.forward.CostModel;
import org.hexagondiff.bound.op.Layout;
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
  }

  Plan(Plan plan, Forced forced) {
    layout = plan.layout;
    costs = plan.costs;
    this.forced = forced;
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
