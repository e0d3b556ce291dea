package org.hexagondiff.app.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.hexagondiff.Difference;
import org.hexagondiff.Witness;

/** Picks the outputs that are worth showing. */
public final class Outputs {
  private Outputs() {}

  /** Returns the index of the largest value; the lowest wins a tie. */
  public static int argmax(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length; i++) {
      if (values[i] > values[best]) {
        best = i;
      }
    }
    return best;
  }

  /** Returns the output at which the networks are furthest apart, beyond a relative tolerance. */
  public static int furthest(Witness witness, double rtol) {
    double[] excess = distances(witness);
    double[] first = witness.first();
    for (int i = 0; i < excess.length; i++) {
      excess[i] -= rtol * Math.abs(first[i]);
    }
    return argmax(excess);
  }

  /**
   * Returns, in order, the outputs that are furthest apart and the class that each network picks.
   */
  public static List<Integer> telling(Witness witness, double rtol, int count) {
    SortedSet<Integer> chosen = largest(distances(witness), count);
    Collections.addAll(
        chosen, argmax(witness.first()), argmax(witness.second()), furthest(witness, rtol));
    return new ArrayList<>(chosen);
  }

  /** Returns, in order, the outputs with the largest bounds. */
  public static List<Integer> widest(List<Difference> outputs, int count) {
    double[] bounds = new double[outputs.size()];
    for (int i = 0; i < bounds.length; i++) {
      bounds[i] = outputs.get(i).bound().orElse(Double.POSITIVE_INFINITY);
    }
    return new ArrayList<>(largest(bounds, count));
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
      chosen.add(best);
      scores[best] = Double.NEGATIVE_INFINITY;
    }
    return chosen;
  }
}
