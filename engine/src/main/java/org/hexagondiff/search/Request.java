package org.hexagondiff.search;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.query.Case;
import org.jspecify.annotations.Nullable;

/**
 * One question, with its limits. All cases seek the same kind of violation, and the same distance.
 *
 * @param gap where epsilon is infinite, how far above the difference found the bound may end,
 *     relative
 * @param started the {@link System#nanoTime} at which the call began
 * @param nanos how long it may take
 */
public record Request(
    List<Case> cases,
    double gap,
    long started,
    long nanos,
    int threads,
    long maxSubproblems,
    Techniques techniques,
    BooleanSupplier cancelled,
    @Nullable Listener listener) {
  /** What the search may use. */
  public record Techniques(boolean attack, boolean optimisation, boolean neuronSplits) {}

  /**
   * Hears of a run's state. A bound that is not known is infinite, and a difference not found is
   * NaN.
   */
  public interface Listener {
    void progress(long subproblems, long open, double bound, double found);
  }
}
