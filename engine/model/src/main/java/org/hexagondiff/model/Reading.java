package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.jspecify.annotations.Nullable;

/** A backend for each model of a pair. A proof holds only if it holds for each such reading. */
public record Reading(Backend first, Backend second) {
  /**
   * All that a question covers. Two models with the same backends to choose from run on the same
   * one. Others meet in every way, except that one runtime does not run on two kinds of CPU.
   */
  public static List<Reading> all(Deployment first, Deployment second) {
    List<Backend> ours = first.backends();
    List<Backend> theirs = second.backends();
    boolean alike = ours.equals(theirs);
    List<Reading> all = new ArrayList<>();
    for (Backend a : ours) {
      for (Backend b : theirs) {
        if (a == b || (!alike && a.runtime() != b.runtime())) {
          all.add(new Reading(a, b));
        }
      }
    }
    return all;
  }

  /** Whether naming its runtimes asks about no other reading. */
  public boolean standsAlone() {
    return first.runtime() != Backend.ONNXRUNTIME && second.runtime() != Backend.ONNXRUNTIME;
  }

  /** What a person calls it. */
  public String title() {
    return first == second ? first.title() : first.title() + " against " + second.title();
  }

  /**
   * The departure that is most likely to matter: one that has a cure, or else the first. Backends
   * that are those of an earlier reading have none.
   */
  public @Nullable Departure departure(Model one, Model other, Reading earlier) {
    List<Departure> all = new ArrayList<>();
    addDepartures(other, second, earlier.second, all);
    addDepartures(one, first, earlier.first, all);
    for (Departure departure : all) {
      if (departure.cure() != null) {
        return departure;
      }
    }
    return all.isEmpty() ? null : all.get(0);
  }

  private static void addDepartures(Model model, Backend own, Backend earlier, List<Departure> to) {
    for (Backend at = own; at != null && at != earlier; at = at.parent) {
      to.addAll(model.departures(at));
    }
  }
}
