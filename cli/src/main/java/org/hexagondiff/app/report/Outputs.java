package org.hexagondiff.app.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.hexagondiff.Difference;
import org.hexagondiff.Score;
import org.hexagondiff.Witness;

/** Picks the outputs that are worth showing. */
public final class Outputs {
  private Outputs() {}

  /** Returns the index of the largest value; the lowest wins a tie. */
  private static int argmax(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length; i++) {
      if (values[i] > values[best]) {
        best = i;
      }
    }
    return best;
  }

  /** Returns, in order, the outputs that are furthest apart. */
  public static List<Integer> telling(Witness witness, int count) {
    SortedSet<Integer> chosen = largest(distances(witness), count);
    chosen.add(witness.furthest().flat());
    return new ArrayList<>(chosen);
  }

  /** Returns, in order, the class that each network picks and those that come nearest to that. */
  public static List<Score> leading(List<Score> scores, int count) {
    double[] first = new double[scores.size()];
    double[] second = new double[scores.size()];
    SortedSet<Integer> chosen = new TreeSet<>();
    for (int k = 0; k < first.length; k++) {
      Score score = scores.get(k);
      first[k] = Double.isNaN(score.first()) ? Double.NEGATIVE_INFINITY : score.first();
      second[k] = Double.isNaN(score.second()) ? Double.NEGATIVE_INFINITY : score.second();
      if (score.firstPicks() || score.secondPicks()) {
        chosen.add(k);
      }
    }
    chosen.addAll(largest(first, count));
    chosen.addAll(largest(second, count));
    return chosen.stream().map(scores::get).toList();
  }

  /** Returns, in order, the outputs with the largest bounds, and among equals the most found. */
  public static List<Integer> widest(List<Difference> outputs, int count) {
    Comparator<Difference> order =
        Comparator.comparingDouble((Difference each) -> -each.bound().orElse(Double.MAX_VALUE))
            .thenComparingDouble(each -> -each.found().orElse(0));
    return IntStream.range(0, outputs.size())
        .boxed()
        .sorted(Comparator.comparing(outputs::get, order))
        .limit(count)
        .sorted()
        .toList();
  }

  private static double[] distances(Witness witness) {
    double[] distances = witness.first();
    double[] second = witness.second();
    for (int i = 0; i < distances.length; i++) {
      distances[i] = Math.abs(second[i] - distances[i]);
    }
    return distances;
  }

  /** Overwrites the scores. */
  private static SortedSet<Integer> largest(double[] scores, int count) {
    SortedSet<Integer> chosen = new TreeSet<>();
    for (int n = 0; n < Math.min(count, scores.length); n++) {
      int best = argmax(scores);
      if (scores[best] > Double.NEGATIVE_INFINITY) {
        chosen.add(best);
      }
      scores[best] = Double.NEGATIVE_INFINITY;
    }
    return chosen;
  }
}
