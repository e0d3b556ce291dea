package org.hexagondiff.search.sweep;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.search.property.Criterion;
import org.jspecify.annotations.Nullable;

/** A case that can be swept: at most one input is free, and a network only sees it quantised. */
public record SweepPlan(Case sought, Side first, Side second, Segments segments, int parameter) {
  /** A network, the tensor that the violation reads, and its input quantisers if it has any. */
  record Side(Graph graph, int read, @Nullable InputQuantisers quantisers) {}

  /** Null if the case is not of this kind, or if told to stop. */
  public static @Nullable SweepPlan of(
      Graph firstGraph, Graph secondGraph, Case sought, BooleanSupplier stop) {
    Box box = sought.box();
    int parameter = 0;
    int free = 0;
    for (int i = 0; i < box.size(); i++) {
      if (box.lower()[i] < box.upper()[i]) {
        parameter = i;
        free++;
      }
    }
    if (free > 1 || !Criterion.of(sought.violation()).canBeSwept()) {
      return null;
    }
    Side first = side(firstGraph, sought, stop);
    Side second = side(secondGraph, sought, stop);
    List<InputQuantisers.Quantiser> members = new ArrayList<>();
    for (Side side : List.of(first, second)) {
      members.addAll(side.quantisers() == null ? List.of() : side.quantisers().members());
    }
    Segments segments =
        members.isEmpty()
            ? null
            : Segments.of(members, box.lower()[parameter], box.upper()[parameter], stop);
    return segments == null ? null : new SweepPlan(sought, first, second, segments, parameter);
  }

  private static Side side(Graph graph, Case sought, BooleanSupplier stop) {
    int read = sought.violation().reads(graph);
    return new Side(graph, read, InputQuantisers.of(graph, sought.box(), stop));
  }

  /** The segments, each of which takes one evaluation. */
  public int evaluations() {
    return segments.count();
  }

  /** The network that has no input quantisers, if one has none. */
  @Nullable Side smooth() {
    return first.quantisers() == null ? first : second.quantisers() == null ? second : null;
  }

  /** The point of the box at which the parameter has this value. */
  double[] point(double value) {
    double[] point = sought.box().lower().clone();
    point[parameter] = value;
    return point;
  }
}
