package org.hexagondiff.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells what some routes leave uncovered, from their decisions alone: no bound is trusted. */
public final class Cover {
  private static final class Fork {
    final DecisionList path;
    final Map<Decision, Fork> branches = new LinkedHashMap<>();
    boolean reached;

    Fork(DecisionList path) {
      this.path = path;
    }
  }

  private Cover() {}

  /** Routes that cover, together with {@code routes}, all that {@code whole} does. */
  public static List<Route> gaps(List<Route> whole, List<Route> routes) {
    Map<Integer, Fork> roots = new LinkedHashMap<>();
    for (Route route : routes) {
      Fork fork = roots.computeIfAbsent(route.root(), root -> new Fork(DecisionList.EMPTY));
      for (Decision decision : route.decisions()) {
        DecisionList path = fork.path;
        fork = fork.branches.computeIfAbsent(decision, next -> new Fork(path.then(next)));
      }
      fork.reached = true;
    }
    List<Route> gaps = new ArrayList<>();
    for (Route route : whole) {
      Fork fork = roots.get(route.root());
      for (int k = 0; k < route.decisions().size() && fork != null && !fork.reached; k++) {
        fork = fork.branches.get(route.decisions().get(k));
      }
      if (fork == null) {
        gaps.add(route);
      } else {
        addGaps(route.root(), fork, gaps);
      }
    }
    return gaps;
  }

  private static void addGaps(int root, Fork top, List<Route> gaps) {
    ArrayDeque<Fork> forks = new ArrayDeque<>(List.of(top));
    while (!forks.isEmpty()) {
      Fork fork = forks.pop();
      if (fork.reached) {
        continue;
      }
      for (Map.Entry<Decision, Fork> branch : fork.branches.entrySet()) {
        Decision opposite = branch.getKey().opposite();
        if (!fork.branches.containsKey(opposite)) {
          gaps.add(new Route(root, fork.path.then(opposite).toList()));
        }
        forks.push(branch.getValue());
      }
    }
  }
}
