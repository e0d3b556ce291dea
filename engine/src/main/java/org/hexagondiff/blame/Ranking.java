package org.hexagondiff.blame;

import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.DistanceGoal;
import org.jspecify.annotations.Nullable;

/**
 * The difference that each change causes alone, as seen at sampled inputs.
 *
 * @param effects the largest share first
 * @param unexplained the largest difference seen with every change undone
 */
public record Ranking(Restoration restoration, List<Effect> effects, double unexplained) {
  /** Inputs are tried so many at a time; the first lot also decides what is restored. */
  private static final int LOT = 4;

  private static final int LOTS = 16;

  /** The most inputs that are drawn. */
  public static final int INPUTS = LOT * LOTS;

  /** A change, with its share of all changes' differences, and its largest. */
  public record Effect(Change change, double share, double largest) {}

  /**
   * Null if the time is up before every change has been tried.
   *
   * @param known an input to try first, if any
   * @param isPast whether a share of the time has gone
   */
  public static @Nullable Ranking of(
      Graph first,
      Graph second,
      Optional<double[]> known,
      Supplier<double[]> draw,
      Violation.Metric metric,
      DoublePredicate isPast) {
    List<double[]> inputs =
        Stream.concat(known.stream(), Stream.generate(draw)).limit(LOT).toList();
    Restoration restoration = new Restoration(first, second, inputs, () -> isPast.test(0.7));
    List<Change> changes = restoration.changes();
    double[] sums = new double[changes.size()];
    double[] largest = new double[sums.length];
    double unexplained = 0;
    for (int lot = 0; lot == 0 || (lot < LOTS && !isPast.test(0.5)); lot++) {
      List<double[]> reference = Restoration.outputs(restoration.restored(), inputs);
      unexplained = Math.max(unexplained, distances(first, inputs, reference, metric).getMax());
      for (int k = 0; k < sums.length; k++) {
        if (isPast.test(1)) {
          return null;
        }
        DoubleSummaryStatistics seen =
            distances(restoration.withOnly(changes.get(k)), inputs, reference, metric);
        sums[k] += seen.getSum();
        largest[k] = Math.max(largest[k], seen.getMax());
      }
      inputs = Stream.generate(draw).limit(LOT).toList();
    }
    double sum = Arrays.stream(sums).sum();
    List<Effect> effects =
        IntStream.range(0, sums.length)
            .mapToObj(k -> new Effect(changes.get(k), sum > 0 ? sums[k] / sum : 0, largest[k]))
            .sorted(Comparator.comparingDouble(effect -> -effect.share))
            .toList();
    return new Ranking(restoration, effects, unexplained);
  }

  /** An overflow counts as a huge difference, and not as none. */
  private static DoubleSummaryStatistics distances(
      Graph graph, List<double[]> inputs, List<double[]> reference, Violation.Metric metric) {
    List<double[]> outputs = Restoration.outputs(graph, inputs);
    return IntStream.range(0, inputs.size())
        .mapToDouble(k -> DistanceGoal.distance(metric, 0, reference.get(k), outputs.get(k)))
        .map(distance -> Double.isFinite(distance) ? distance : Float.MAX_VALUE)
        .summaryStatistics();
  }
}
