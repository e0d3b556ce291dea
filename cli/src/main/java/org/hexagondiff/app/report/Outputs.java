package org.hexagondiff.app.report;

import java.util.ArrayList;
import java.util.Arrays;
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
  private static int argmax(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length; i++) {
      if (values[i] > values[best]) {
        best = i;
      }
    }
    return best;
  }

  /** Returns the largest of one network's outputs, within the witness's row if it has one. */
  public static int largest(Witness witness, double[] outputs) {
    return argmax(withinRow(witness, outputs));
  }

  /** Puts the values of all other rows at negative infinity. */
  private static double[] withinRow(Witness witness, double[] values) {
    if (witness.rowOutputs().isEmpty()) {
      return values;
    }
    double[] kept = new double[values.length];
    Arrays.fill(kept, Double.NEGATIVE_INFINITY);
    for (int output : witness.rowOutputs()) {
      kept[output] = values[output];
    }
    return kept;
  }

  /** Returns the output at which the networks are furthest apart, beyond a relative tolerance. */
  public static int furthest(Witness witness, double rtol) {
    double[] excess = distances(witness);
    double[] first = witness.first();
    for (int i = 0; i < excess.length; i++) {
      excess[i] -= rtol * Math.abs(first[i]);
    }
    return largest(witness, excess);
  }

  /**
   * Returns, in order, the outputs that are furthest apart and the class that each network picks.
   * Of several rows, they are those of the witness's.
   */
  public static List<Integer> telling(Witness witness, double rtol, int count) {
    SortedSet<Integer> chosen = largest(withinRow(witness, distances(witness)), count);
    Collections.addAll(
        chosen,
        largest(witness, witness.first()),
        largest(witness, witness.second()),
        furthest(witness, rtol));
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
      if (scores[best] > Double.NEGATIVE_INFINITY) {
        chosen.add(best);
      }
      scores[best] = Double.NEGATIVE_INFINITY;
    }
    return chosen;
  }
}
