package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.List;

/**
 * All that defines a subproblem: the decisions that lead to it from a root.
 *
 * @param root the index of the case
 */
public record Route(int root, List<Decision> decisions) {
  /** One line, which {@link #read} takes back. */
  public String write() {
    StringBuilder line = new StringBuilder().append(root);
    for (Decision decision : decisions) {
      line.append(' ').append(decision.write());
    }
    return line.toString();
  }

  /**
   * Reads what {@link #write} gave.
   *
   * @throws IllegalArgumentException if the line is no route
   */
  public static Route read(String line) {
    String[] words = line.split(" ", -1);
    List<Decision> decisions = new ArrayList<>();
    for (int k = 1; k < words.length; k++) {
      decisions.add(Decision.read(words[k]));
    }
    return new Route(Integer.parseInt(words[0]), decisions);
  }

  /** The routes of no decision, which stand for the whole of so many cases. */
  public static List<Route> roots(int cases) {
    List<Route> roots = new ArrayList<>();
    for (int root = 0; root < cases; root++) {
      roots.add(new Route(root, List.of()));
    }
    return roots;
  }
}
