package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hexagondiff.blame.Ranking.Effect;
import org.hexagondiff.blame.Repairs.Point;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** Seeks few nodes to leave as the first network has them, so that no given input violates. */
public final class KeepSearch {
  private final Ranking ranking;
  private final Quota quota;
  private final List<Point> points = new ArrayList<>();

  /** Groups of nodes, in the order in which they are taken. */
  private final List<List<String>> order = new ArrayList<>();

  public KeepSearch(Repairs ranked, Ranking ranking, Quota quota) {
    this.ranking = ranking;
    this.quota = quota;
    ranked.points(ranking.inputs().stream()).forEach(point -> points.add(0, point));
    arrange();
  }

  /** From now on the property must hold at this input too. */
  public void add(Repairs repairs, double[] input) {
    add(repairs, repairs.points(Stream.of(input)).toList());
  }

  /** Changes that did not show where the ranking was made may be the cause here. */
  private void add(Repairs repairs, List<Point> broken) {
    points.addAll(0, broken);
    Set<String> taken = new HashSet<>();
    order.forEach(taken::addAll);
    for (Change change : repairs.undoable) {
      List<String> fresh = change.nodes().stream().filter(taken::add).toList();
      if (!fresh.isEmpty()) {
        order.add(fresh);
      }
    }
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
    Map<Repairs, Predicate<Point>> tests = new HashMap<>();
    for (int k = 0; k < points.size(); k++) {
      Point point = points.get(k);
      if (!tests.computeIfAbsent(point.of(), of -> test(of, keep)).test(point)) {
        // It is likely to end the next trial too.
        points.add(0, points.remove(k));
        return false;
      }
    }
    return true;
  }

  /**
   * Whether the property holds at further inputs. Those at which it does not are {@linkplain #add
   * added}. Ends with a {@link CancellationException} if the time runs out.
   */
  public boolean holdsAt(Repairs repairs, List<String> keep, Stream<double[]> inputs) {
    List<Point> broken =
        repairs.points(inputs).filter(test(repairs, keep).negate()).limit(Trials.INPUTS).toList();
    if (!broken.isEmpty()) {
      add(repairs, broken);
    }
    return broken.isEmpty();
  }

  private Predicate<Point> test(Repairs repairs, List<String> keep) {
    Predicate<Point> holds = repairs.test(keep);
    return point -> {
      if (quota.isOver()) {
        throw new CancellationException();
      }
      return holds.test(point);
    };
  }
}
