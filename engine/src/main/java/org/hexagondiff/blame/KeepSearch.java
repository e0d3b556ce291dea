package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hexagondiff.blame.Ranking.Effect;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.AttackGoal;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** Seeks few nodes to leave as the first network has them, so that no given input violates. */
public final class KeepSearch {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Point(double[] input, double[] first) {}

  private final Splice splice;
  private final Ranking ranking;
  private final Violation violation;
  private final boolean requantises;
  private final Quota quota;
  private final Evaluator first;
  private final int read;
  private final AttackGoal goal;
  private final List<Point> points = new ArrayList<>();

  /** Groups of nodes, in the order in which they are taken. */
  private final List<List<String>> order = new ArrayList<>();

  /**
   * @param first the first network as the violation reads it
   * @param requantises whether the runtime may quantise a kept node {@linkplain Requantised again}
   */
  public KeepSearch(
      Splice splice,
      Ranking ranking,
      Graph first,
      Violation violation,
      boolean requantises,
      Quota quota) {
    this.splice = splice;
    this.ranking = ranking;
    this.violation = violation;
    this.requantises = requantises;
    this.quota = quota;
    this.first = new Evaluator(first);
    read = violation.reads(first);
    goal = Criterion.of(violation).attackGoal(first);
    ranking.inputs().forEach(this::add);
    arrange();
  }

  /** From now on the property must hold at this input too. */
  public void add(double[] input) {
    points.add(0, point(input));
  }

  private Point point(double[] input) {
    first.evaluate(input);
    return new Point(input, first.values(read).clone());
  }

  /** Takes the nodes that remove the most for their number. Unrelated errors add in squares. */
  private void arrange() {
    Map<String, List<Effect>> byNode = new HashMap<>();
    for (Effect effect : ranking.effects()) {
      for (String node : effect.change().nodes()) {
        byNode.computeIfAbsent(node, unused -> new ArrayList<>()).add(effect);
      }
    }
    Set<String> kept = new HashSet<>();
    List<Effect> open = new ArrayList<>(ranking.effects());
    while (!open.isEmpty()) {
      List<String> best = List.of();
      double most = -1;
      for (Effect effect : open) {
        List<String> fresh = new ArrayList<>(effect.change().nodes());
        fresh.removeAll(kept);
        kept.addAll(fresh);
        double gain =
            fresh.stream()
                .flatMap(node -> byNode.getOrDefault(node, List.of()).stream())
                .distinct()
                .filter(other -> kept.containsAll(other.change().nodes()))
                .mapToDouble(other -> other.mean() * other.mean())
                .sum();
        fresh.forEach(kept::remove);
        if (gain / fresh.size() > most) {
          most = gain / fresh.size();
          best = fresh;
        }
      }
      order.add(best);
      kept.addAll(best);
      open.removeIf(effect -> kept.containsAll(effect.change().nodes()));
    }
  }

  /**
   * The nodes, the most useful first, of which none can be spared unless half of the time ran out.
   * Null if even all do not suffice, or all the time ran out before any did.
   */
  public @Nullable List<String> find() {
    double spared = quota.remaining() / 2;
    List<String> keep = null;
    try {
      int fails = -1;
      int holds = order.size() + 1;
      while (holds - fails > 1 && (keep == null || quota.remaining() > spared)) {
        // Most sets are small, so the length doubles until one is found.
        int tried = keep == null ? Math.min(order.size(), 2 * fails + 2) : (fails + holds) / 2;
        List<String> nodes = order.stream().limit(tried).flatMap(List::stream).toList();
        if (holds(nodes)) {
          holds = tried;
          keep = nodes;
        } else {
          fails = tried;
        }
      }
      for (int k = keep == null ? -1 : keep.size() - 1;
          keep != null && k >= 0 && quota.remaining() > spared;
          k--) {
        List<String> fewer = new ArrayList<>(keep);
        fewer.remove(k);
        keep = holds(fewer) ? fewer : keep;
      }
    } catch (CancellationException stopped) {
      // The smallest set so far stands.
    }
    return keep;
  }

  private boolean holds(List<String> keep) {
    Predicate<Point> holds = test(keep);
    for (int k = 0; k < points.size(); k++) {
      if (!holds.test(points.get(k))) {
        // It is likely to end the next trial too.
        points.add(0, points.remove(k));
        return false;
      }
    }
    return true;
  }

  /**
   * Whether the property holds at further inputs. Those at which it does not are {@linkplain #add
   * added}. False too if the time runs out.
   */
  public boolean holdsAt(List<String> keep, Stream<double[]> inputs) {
    try {
      List<Point> broken =
          inputs.map(this::point).filter(test(keep).negate()).limit(Trials.INPUTS).toList();
      points.addAll(0, broken);
      return broken.isEmpty();
    } catch (CancellationException stopped) {
      return false;
    }
  }

  private Predicate<Point> test(List<String> keep) {
    return repaired(keep).stream().map(this::test).reduce(Predicate::and).orElseThrow();
  }

  private Predicate<Point> test(Graph graph) {
    Evaluator evaluator = new Evaluator(graph);
    double[] aims = new double[goal.aims()];
    return point -> {
      if (quota.isOver()) {
        throw new CancellationException();
      }
      evaluator.evaluate(point.input);
      return goal.score(point.input, point.first, evaluator.values(violation.reads(graph)), aims)
          <= 0;
    };
  }

  /**
   * The second network without the changes that keeping these nodes undoes, and then the same as
   * its runtime may run it, if that differs.
   */
  public List<Graph> repaired(Collection<String> keep) {
    List<Change> made = new ArrayList<>(splice.changes());
    made.removeAll(undone(keep));
    Graph graph = splice.with(made);
    Optional<Graph> asRun = requantises ? Requantised.of(graph, keep) : Optional.empty();
    return Stream.concat(Stream.of(graph), asRun.stream()).toList();
  }

  /** The size of the weights that they leave in float32. */
  public long bytes(Collection<String> keep) {
    return undone(keep).stream().mapToLong(Change::bytes).sum();
  }

  private Set<Change> undone(Collection<String> keep) {
    Set<String> kept = Set.copyOf(keep);
    Set<Change> undone = new LinkedHashSet<>(splice.changes());
    ranking.unmatched().forEach(undone::remove);
    undone.removeIf(change -> !kept.containsAll(change.nodes()));
    return undone;
  }
}
