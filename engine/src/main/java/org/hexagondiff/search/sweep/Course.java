package org.hexagondiff.search.sweep;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.jspecify.annotations.Nullable;

/** A case that can be swept: at most one input is free, and a network only sees it quantised. */
public final class Course {
  /** A network, the tensor that the violation reads, and its entrance if it has one. */
  record Side(Graph graph, int read, @Nullable Entrance entrance) {}

  final Case sought;
  final Side first;
  final Side second;
  final Staircase staircase;
  private final int parameter;

  private Course(Case sought, Side first, Side second, Staircase staircase, int parameter) {
    this.sought = sought;
    this.first = first;
    this.second = second;
    this.staircase = staircase;
    this.parameter = parameter;
  }

  /** Null if the case is not of this kind, or if told to stop. */
  public static @Nullable Course of(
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
    if (free > 1 || sought.violation() instanceof Violation.Satisfies) {
      return null;
    }
    Side first = side(firstGraph, sought, stop);
    Side second = side(secondGraph, sought, stop);
    List<Entrance.Gate> gates = new ArrayList<>();
    for (Side side : List.of(first, second)) {
      gates.addAll(side.entrance() == null ? List.of() : side.entrance().gates());
    }
    Staircase staircase =
        gates.isEmpty()
            ? null
            : Staircase.of(gates, box.lower()[parameter], box.upper()[parameter], stop);
    return staircase == null ? null : new Course(sought, first, second, staircase, parameter);
  }

  private static Side side(Graph graph, Case sought, BooleanSupplier stop) {
    int read = sought.violation() instanceof Violation.TopOne ? graph.logits() : graph.output();
    return new Side(graph, read, Entrance.of(graph, sought.box(), stop));
  }

  /** The network that has no entrance, if one has none. */
  @Nullable Side smooth() {
    return first.entrance() == null ? first : second.entrance() == null ? second : null;
  }

  /** The point of the box at which the parameter has this value. */
  double[] point(double value) {
    double[] point = sought.box().lower().clone();
    point[parameter] = value;
    return point;
  }
}
