package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.hexagondiff.blame.Change.Cause;
import org.hexagondiff.diff.Counterparts;

/**
 * The difference that each change causes alone, as seen at some inputs.
 *
 * @param effects the largest first
 * @param unmatched the changes that make no sense alone
 * @param unexplained the largest difference that those cause together
 * @param whole the largest that all changes cause together
 * @param inputs where the graphs were run
 */
public record Ranking(
    List<Effect> effects,
    List<Change> unmatched,
    double unexplained,
    double whole,
    List<double[]> inputs) {
  /** Changes that are each so much worse than all together make up for each other. */
  private static final double OFFSET = 4;

  /** A difference below this share of the outputs' size is the rounding of the runs. */
  private static final double NOISE = 1e-12;

  /** The share of an output's size up to which a copy counts as rounded, not as changed. */
  private static final double SLIGHT = 1e-3;

  /** A change, with the mean and the largest of the differences seen. */
  public record Effect(Change change, double mean, double largest) {}

  /** Sums up the trials so far, of which there must be some. */
  public static Ranking of(Trials trials) {
    List<Change> changes = trials.splice.changes();
    double whole = trials.seen.get(changes.size()).getMax();
    List<Effect> effects = new ArrayList<>();
    List<Effect> silent = new ArrayList<>();
    List<Effect> offset = new ArrayList<>();
    List<Change> unmatched = new ArrayList<>();
    for (int k = 0; k < changes.size(); k++) {
      Change change = changes.get(k);
      Effect effect =
          new Effect(change, trials.seen.get(k).getAverage(), trials.seen.get(k).getMax());
      if (change.cause() == Cause.UNMATCHED) {
        unmatched.add(change);
      } else if (change.cause().rounds()) {
        effects.add(effect);
      } else if (effect.largest > Math.max(OFFSET * whole, SLIGHT * trials.size)) {
        offset.add(effect);
      } else {
        (effect.largest > NOISE * trials.size ? effects : silent).add(effect);
      }
    }
    if (unmatched.isEmpty()
        && offset.stream().anyMatch(each -> each.change.cause() == Cause.NODE)) {
      join(trials, offset, effects, whole);
    } else if (offset.size() + unmatched.size() > 1) {
      // Reordered or rescaled neurons look like this.
      offset.forEach(effect -> unmatched.add(effect.change));
    } else {
      effects.addAll(offset);
    }
    // A change that shows at no input may be another spelling, or matter at few inputs.
    if (mayDiffer(trials, silent)) {
      silent.stream().filter(each -> mayDiffer(trials, List.of(each))).forEach(effects::add);
    }
    effects.sort(Comparator.comparingDouble(effect -> -effect.mean));
    double unexplained = unmatched.isEmpty() ? 0 : trials.together(unmatched).getMax();
    return new Ranking(effects, unmatched, unexplained, whole, trials.inputs);
  }

  /**
   * Adds parts that make up for each other as one change, with any others that help. Where a node
   * is dropped, its neighbours may be folded differently, and look changed themselves.
   */
  private static void join(Trials trials, List<Effect> parts, List<Effect> effects, double whole) {
    Change joined =
        parts.stream()
            .map(Effect::change)
            .sorted(Comparator.comparing(change -> change.cause() != Cause.NODE))
            .reduce(Changes::joined)
            .orElseThrow();
    DoubleSummaryStatistics seen = trials.together(List.of(joined));
    for (Effect other : List.copyOf(effects)) {
      if (!other.change.cause().rounds() && seen.getMax() > whole && !trials.quota.isOver()) {
        Change more = Changes.joined(joined, other.change);
        DoubleSummaryStatistics then = trials.together(List.of(more));
        if (then.getMax() < seen.getMax() / 2) {
          effects.remove(other);
          joined = more;
          seen = then;
        }
      }
    }
    effects.add(new Effect(joined, seen.getAverage(), seen.getMax()));
  }

  private static boolean mayDiffer(Trials trials, List<Effect> effects) {
    List<Change> made = effects.stream().map(Effect::change).toList();
    return !made.isEmpty()
        && Counterparts.mayDiffer(trials.splice.first(), trials.splice.with(made), trials.quota);
  }
}
