package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hexagondiff.blame.Change.Cause;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.DistanceGoal;
import org.hexagondiff.search.schedule.InOrder;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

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
  /** The most inputs that are drawn. */
  public static final int INPUTS = 64;

  /** Fewer inputs are drawn once all runs would take more than this many multiplications. */
  private static final double WORK = 4e10;

  /** Changes that are each so much worse than all together make up for each other. */
  private static final double OFFSET = 4;

  /** A difference below this share of the outputs' size is the rounding of the runs. */
  private static final double NOISE = 1e-12;

  /** The share of an output's size up to which a copy counts as rounded, not as changed. */
  private static final double SLIGHT = 1e-3;

  /** A change, with the mean and the largest of the differences seen. */
  public record Effect(Change change, double mean, double largest) {}

  /** Null if the time is up before every change has been tried at one input. */
  public static @Nullable Ranking of(
      Splice splice, Supplier<double[]> draw, Violation.Metric metric, Quota quota) {
    try {
      return new Trials(splice, metric, quota).rank(draw);
    } catch (CancellationException stopped) {
      return null;
    }
  }

  private static final class Trials {
    private final Splice splice;
    private final Violation.Metric metric;
    private final Quota quota;
    private final List<double[]> inputs = new ArrayList<>();
    private final List<double[]> wanted = new ArrayList<>();

    Trials(Splice splice, Violation.Metric metric, Quota quota) {
      this.splice = splice;
      this.metric = metric;
      this.quota = quota;
    }

    Ranking rank(Supplier<double[]> draw) {
      List<Change> changes = splice.changes();
      List<double[]> seen = distances(changes, draw);
      double size = wanted.stream().flatMapToDouble(Arrays::stream).map(Math::abs).max().orElse(0);
      double whole = largest(distances(splice.second(), 0));
      List<Effect> effects = new ArrayList<>();
      List<Change> unmatched = new ArrayList<>();
      List<Effect> offset = new ArrayList<>();
      for (int k = 0; k < changes.size(); k++) {
        Change change = changes.get(k);
        Effect effect =
            new Effect(
                change, Arrays.stream(seen.get(k)).average().orElse(0), largest(seen.get(k)));
        if (change.cause() == Cause.UNMATCHED) {
          unmatched.add(change);
        } else if (change.cause().rounds() || effect.largest > NOISE * size) {
          effects.add(effect);
          if (!change.cause().rounds()
              && effect.largest > Math.max(OFFSET * whole, SLIGHT * size)) {
            offset.add(effect);
          }
        }
      }
      // Reordered or rescaled neurons look like this.
      if (offset.size() + unmatched.size() > 1) {
        effects.removeAll(offset);
        offset.forEach(effect -> unmatched.add(effect.change));
      }
      effects.sort(Comparator.comparingDouble(effect -> -effect.mean));
      double unexplained = largest(distances(splice.with(unmatched), 0));
      return new Ranking(effects, unmatched, unexplained, whole, inputs);
    }

    /** One input first, whose time tells how many more there is room for. */
    private List<double[]> distances(List<Change> changes, Supplier<double[]> draw) {
      double before = quota.seconds();
      List<double[]> seen = more(changes, draw, 1);
      double work = splice.first().nodes().stream().mapToLong(node -> node.layer().terms()).sum();
      double room = quota.remaining() / (2 * (quota.seconds() - before));
      int count = (int) Math.min(room, Math.min(INPUTS, WORK / (work * changes.size() + 1)) - 1);
      try {
        List<double[]> later = count < 1 ? List.of() : more(changes, draw, count);
        for (int k = 0; k < later.size(); k++) {
          seen.set(
              k, Stream.of(seen.get(k), later.get(k)).flatMapToDouble(Arrays::stream).toArray());
        }
      } catch (CancellationException stopped) {
        // The first input has ranked them.
      }
      return seen;
    }

    private List<double[]> more(List<Change> changes, Supplier<double[]> draw, int count) {
      int from = inputs.size();
      Evaluator first = new Evaluator(splice.first());
      first.stopWhen(quota);
      for (int k = 0; k < count; k++) {
        double[] input = draw.get();
        wanted.add(first.evaluate(input).clone());
        inputs.add(input);
      }
      long neurons = splice.first().nodes().stream().mapToLong(node -> node.layer().size()).sum();
      List<double[]> seen = new ArrayList<>();
      InOrder.run(
          changes.size(),
          Math.max(1, Runtime.getRuntime().maxMemory() / (4 * Double.BYTES * neurons)),
          quota,
          (k, threads) -> quota.isOver() ? new double[0] : attempt(changes.get(k), from),
          (distances, k) -> seen.add(distances));
      if (seen.stream().filter(each -> each.length == count).count() < changes.size()) {
        throw new CancellationException();
      }
      return seen;
    }

    private double[] attempt(Change change, int from) {
      Evaluator evaluator = new Evaluator(splice.with(List.of(change)));
      evaluator.stopWhen(quota);
      try {
        return distances(evaluator, from);
      } catch (CancellationException stopped) {
        return new double[0];
      }
    }

    private double[] distances(Graph graph, int from) {
      return distances(new Evaluator(graph), from);
    }

    /** An overflow counts as a huge difference, and not as none. */
    private double[] distances(Evaluator evaluator, int from) {
      double[] distances = new double[inputs.size() - from];
      for (int k = 0; k < distances.length; k++) {
        double[] output = evaluator.evaluate(inputs.get(from + k));
        double distance = DistanceGoal.distance(metric, 0, wanted.get(from + k), output);
        distances[k] = Double.isFinite(distance) ? distance : Float.MAX_VALUE;
      }
      return distances;
    }

    private static double largest(double[] distances) {
      return Arrays.stream(distances).max().orElse(0);
    }
  }
}
