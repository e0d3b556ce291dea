package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.search.Cover;
import org.hexagondiff.search.Route;

/**
 * Part of a question: some subproblems, each as the decisions that lead to it. It holds no bound,
 * and means something only with the networks, region, property and arithmetic that it came from.
 */
public final class Part {
  final List<Route> routes;

  Part(List<Route> routes) {
    this.routes = List.copyOf(routes);
  }

  /** Returns all of a question about a region of this many boxes. */
  public static Part whole(int boxes) {
    return new Part(Route.roots(boxes));
  }

  /** Returns all of a question about a VNN-LIB file. */
  public static Part whole(NetworkPair pair, Question question, Specification specification) {
    return whole(
        question instanceof Question.AsWritten
            ? pair.cases(specification).size()
            : specification.region().boxCount());
  }

  /**
   * Reads what {@link #write} returned.
   *
   * @throws InvalidInputException if there is no line, or one is not a subproblem
   */
  public static Part read(List<String> lines) {
    if (lines.isEmpty()) {
      throw new InvalidInputException("a part needs at least one subproblem");
    }
    List<Route> routes = new ArrayList<>();
    for (String line : lines) {
      try {
        routes.add(Route.read(line));
      } catch (IllegalArgumentException e) {
        throw new InvalidInputException(
            "subproblem " + (routes.size() + 1) + " of the part is malformed", e);
      }
    }
    return new Part(routes);
  }

  /** Returns one line of ASCII for each subproblem. */
  public List<String> write() {
    return routes.stream().map(Route::write).toList();
  }

  /** Returns whether proofs of these parts add up to a proof of this one. */
  public boolean isCoveredBy(List<Part> parts) {
    return Cover.gaps(routes, parts.stream().flatMap(part -> part.routes.stream()).toList())
        .isEmpty();
  }
}
