package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.Outline.End;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/** Two models' inputs, or their outputs: paired by name where they have it, and else in order. */
final class PortComparison {
  final List<Finding> findings = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  private final List<End> first;
  private final List<End> second;
  private final String side;
  private final int place;
  private final int[] partners;

  /** Where the inputs have one layout, a matrix that comes out transposed is a change. */
  private final boolean onlyImages;

  private boolean transposes;

  /** For outputs, {@code inputs} is the comparison of the inputs. */
  PortComparison(List<End> first, List<End> second, @Nullable PortComparison inputs) {
    this.first = first;
    this.second = second;
    side = inputs == null ? "input" : "output";
    place = inputs == null ? 0 : Integer.MAX_VALUE;
    onlyImages = inputs != null && !inputs.transposes;
    partners = partners(names(first), names(second));
    List<String> spare = new ArrayList<>(names(second));
    for (int k = 0; k < partners.length; k++) {
      if (partners[k] < 0) {
        add(List.of(first.get(k).name()), List.of(), "removed", "");
      } else {
        spare.remove(second.get(partners[k]).name());
        compare(k, first.get(k), second.get(partners[k]));
      }
    }
    for (String name : spare) {
      add(List.of(), List.of(name), "added", "");
    }
  }

  /** For each of the first's ports, its place among the second's, or -1. */
  static int[] partners(List<String> ours, List<String> theirs) {
    int[] partners = new int[ours.size()];
    for (int k = 0; k < partners.length; k++) {
      int namesake = namesake(ours, k, theirs);
      boolean renamed = namesake < 0 && k < theirs.size() && namesake(theirs, k, ours) < 0;
      partners[k] = renamed ? k : namesake;
    }
    return partners;
  }

  private static int namesake(List<String> own, int port, List<String> other) {
    if (port < other.size() && other.get(port).equals(own.get(port))) {
      return port;
    }
    String name = ModelPort.key(own.get(port), other, own);
    boolean mutual = name != null && own.get(port).equals(ModelPort.key(name, own, other));
    return mutual ? other.indexOf(name) : -1;
  }

  private static List<String> names(List<End> ports) {
    List<String> names = new ArrayList<>();
    for (End port : ports) {
      names.add(port.name());
    }
    return names;
  }

  int partner(int port) {
    return partners[port];
  }

  private void compare(int place, End ours, End theirs) {
    String name = "The " + side + " " + Names.quoted(ours.name());
    if (!ours.name().equals(theirs.name())) {
      notes.add(name + " is called " + Names.quoted(theirs.name()) + " in the second model.");
    }
    if (partners[place] != place && first.size() == second.size()) {
      add(ours, theirs, "reordered", "place " + (place + 1) + " becomes " + (partners[place] + 1));
    }
    if (!ours.isShaped() || !theirs.isShaped()) {
      return; // Its type and shape follow from an operator that is compared as written.
    }
    if (!ours.type().equals(theirs.type())) {
      add(ours, theirs, "of another type", ours.type() + " becomes " + theirs.type());
    }
    int[] axes = layout(ours, theirs);
    if (axes != null && (axes.length > 3 || !onlyImages)) {
      transposes = true;
      notes.add(
          (name
                  + " has its channels "
                  + (axes[1] == 2 ? "last" : "first")
                  + " in the second model, ")
              + (theirs.shape() + " for " + ours.shape() + ", and is compared transposed."));
    } else if (!ours.shape().equals(theirs.shape())) {
      add(ours, theirs, "of another shape", ours.shape() + " becomes " + theirs.shape());
    }
  }

  /** The first's axes in the second's order, if one has its channels last and the other first. */
  private static int @Nullable [] layout(End ours, End theirs) {
    int rank = ours.shape().size();
    if (rank < 3 || theirs.shape().size() != rank || ours.shape().equals(theirs.shape())) {
      return null;
    }
    for (int[] axes : layouts(rank)) {
      if (Arrays.equals(Shapes.permuted(dimensions(ours), axes), dimensions(theirs))) {
        return axes;
      }
    }
    return null;
  }

  /** The orders of the axes that move the channels last, and back. */
  static List<int[]> layouts(int rank) {
    int[] last = new int[rank];
    Arrays.setAll(last, a -> a == 0 ? 0 : a % (rank - 1) + 1);
    return List.of(last, Shapes.inverse(last));
  }

  private static int[] dimensions(End port) {
    int[] shape = new int[port.shape().size()];
    Arrays.setAll(shape, a -> port.shape().get(a));
    return shape;
  }

  /** For each element of a port's partner, the port's own; null if they are in the same order. */
  int @Nullable [] order(int port) {
    int[] axes = layout(first.get(port), second.get(partners[port]));
    return axes == null
        ? null
        : new Indexing(new MemoryBudget(Long.MAX_VALUE / 2), dimensions(first.get(port)), axes)
            .sources();
  }

  /** Whether each port has a partner of its size. */
  boolean isComplete() {
    boolean complete = first.size() == second.size();
    for (int k = 0; complete && k < partners.length; k++) {
      complete = partners[k] >= 0 && first.get(k).size() == second.get(partners[k]).size();
    }
    return complete;
  }

  /** The {@link #order} of all ports, joined. They must be {@link #isComplete complete}. */
  int @Nullable [] joinedOrder() {
    int[] joined = new int[start(second, second.size())];
    boolean moved = false;
    for (int k = 0; k < partners.length; k++) {
      int[] order = order(k);
      int ours = start(first, k);
      int theirs = start(second, partners[k]);
      for (int j = 0, size = first.get(k).size(); j < size; j++) {
        joined[theirs + j] = ours + (order == null ? j : order[j]);
        moved |= joined[theirs + j] != theirs + j;
      }
    }
    return moved ? joined : null;
  }

  private static int start(List<End> ports, int port) {
    int start = 0;
    for (End before : ports.subList(0, port)) {
      start += before.size();
    }
    return start;
  }

  private void add(End ours, End theirs, String how, String detail) {
    add(List.of(ours.name()), List.of(theirs.name()), how, detail);
  }

  private void add(List<String> ours, List<String> theirs, String how, String detail) {
    String what = detail.isEmpty() ? "an " + side : "an " + side + ": " + detail;
    findings.add(new Finding(Kind.PORTS, ours, theirs, how, what, Double.NaN, Doubt.NONE, place));
  }
}
