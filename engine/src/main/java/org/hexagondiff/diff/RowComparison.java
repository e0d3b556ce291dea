package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.collections.impl.map.mutable.primitive.LongIntHashMap;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.graph.Float16;
import org.jspecify.annotations.Nullable;

/** What two steps read, row by row, in one order of rows and of operands. */
final class RowComparison {
  /** For each of the second's rows, the first's; null if they are in the same order. */
  final int @Nullable [] order;

  final boolean swapped;
  final Gap gap;

  /** Whether each row reads the partners of the neurons that its counterpart reads. */
  final boolean wired;

  private final Step first;
  private final Step second;
  private final Row ours = new Row();
  private final Row theirs = new Row();

  /** The first row that is wired otherwise, or else the one whose numbers changed most. */
  private int operand;

  private int row;
  private boolean ofScale;

  private RowComparison(
      Step first, Step second, int @Nullable [] order, boolean swapped, double tolerance) {
    this.first = first;
    this.second = second;
    this.order = order;
    this.swapped = swapped;
    gap = new Gap(tolerance);
    wired = compare();
  }

  /** The best of the orders that the steps allow. They have equally many rows and operands. */
  static RowComparison of(Step first, Step second, int @Nullable [] given, double tolerance) {
    boolean free =
        first.isPointwise()
            || first.kind == Step.Kind.SOFTMAX
            || (first.weights != null && first.weights.isDense());
    RowComparison best = null;
    for (int swap = 0; swap < (first.isPointwise() ? first.operands.length : 1); swap++) {
      RowComparison tried = new RowComparison(first, second, given, swap == 1, tolerance);
      int[] order = tried.wired || !free ? null : tried.orderByWiring();
      if (order != null) {
        tried = new RowComparison(first, second, order, swap == 1, tolerance);
      }
      if (tried.agrees()) {
        return tried;
      }
      best = best == null || (tried.wired && !best.wired) ? tried : best;
    }
    return Objects.requireNonNull(best);
  }

  boolean agrees() {
    return wired && gap.changed == 0;
  }

  boolean isExact() {
    return ours.exact && theirs.exact;
  }

  private int counterpart(int k) {
    return swapped ? 1 - k : k;
  }

  private boolean compare() {
    for (int k = 0; k < first.operands.length; k++) {
      int run = order != null ? 1 : NormalForm.gcd(first.run(k), second.run(counterpart(k)));
      for (int j = 0, rows = first.rows(k); j < rows; j += run) {
        ours.read(first, k, order == null ? j : order[j]);
        theirs.read(second, counterpart(k), j);
        if (!ours.hasTermsOf(theirs)) {
          note(k, j, false);
          return false;
        }
        for (int term = 0; term < ours.count; term++) {
          if (gap.add(ours.factors[term], theirs.factors[term])) {
            note(k, j, true);
          }
        }
        compareShifts(k, j);
        if (ours.shift.dropShared(theirs.shift, gap.tolerance)) {
          compareShifts(k, j);
        }
      }
    }
    return true;
  }

  private void compareShifts(int k, int j) {
    double size = Math.max(ours.shift.magnitude, theirs.shift.magnitude);
    if (gap.add(ours.shift.sum, theirs.shift.sum, size)) {
      note(k, j, false);
    }
  }

  private void note(int k, int j, boolean scale) {
    operand = k;
    row = j;
    ofScale = scale;
  }

  /** Pairs rows that read the same neurons, as in another layout; null if some have no pair. */
  private int @Nullable [] orderByWiring() {
    int rows = first.rows(0);
    LongIntHashMap heads = new LongIntHashMap(rows);
    int[] next = new int[rows];
    for (int j = rows - 1; j >= 0; j--) {
      long hash = hash(ours, first, j, false);
      next[j] = heads.getIfAbsent(hash, -1);
      heads.put(hash, j);
    }
    int[] found = new int[rows];
    for (int j = 0; j < rows; j++) {
      long hash = hash(theirs, second, j, swapped);
      found[j] = heads.getIfAbsent(hash, -1);
      if (found[j] < 0) {
        return null;
      }
      heads.put(hash, next[found[j]]);
    }
    return found;
  }

  private static long hash(Row row, Step step, int j, boolean swapped) {
    long hash = 0;
    for (int k = 0; k < step.operands.length; k++) {
      row.read(step, swapped ? 1 - k : k, j);
      hash = 31 * hash + row.hash();
    }
    return hash;
  }

  /** What is wrong, if they do not agree. */
  Finding finding() {
    List<Row.Passage> a = ours.trace(first, operand, order == null ? row : order[row]);
    List<Row.Passage> b = theirs.trace(second, counterpart(operand), row);
    if (wired) {
      return new Finding(
          Kind.CONSTANTS,
          holders(a, b, first),
          holders(b, a, second),
          gap.isSlight() && isHalved(a, b) ? "rounded to float16" : "changed",
          (ofScale ? "the scale " : "the shift ") + gap.furthest(),
          gap.largest,
          gap.isSlight() ? Doubt.NONE : Doubt.IF_OFFSET,
          first.tensor);
    }
    List<String> lost = sourcesOnlyOf(first, second);
    List<String> gained = sourcesOnlyOf(second, first);
    boolean rewired = !lost.isEmpty() || !gained.isEmpty();
    return new Finding(
        rewired ? Kind.WIRING : Kind.ATTRIBUTES,
        movers(a, first),
        movers(b, second),
        rewired ? "rewired" : "set otherwise",
        rewired ? wiring(lost, gained) : "it reads other elements",
        Double.NaN,
        Doubt.IF_RUNS_AGREE,
        first.tensor);
  }

  private static boolean isHalved(List<Row.Passage> ours, List<Row.Passage> theirs) {
    List<Double> halves = new ArrayList<>(List.of(0.0, 1.0));
    for (Row.Passage passage : ours) {
      halves.addAll(List.of(Float16.round(passage.scale()), Float16.round(passage.shift())));
    }
    boolean shifted = false;
    for (Row.Passage passage : theirs) {
      shifted |= passage.shift() != 0;
      if (!halves.contains(passage.scale()) || !halves.contains(passage.shift())) {
        return false;
      }
    }
    return shifted;
  }

  private static String wiring(List<String> lost, List<String> gained) {
    String before = String.join(", ", lost);
    String after = String.join(", ", gained);
    return gained.isEmpty()
        ? "it no longer reads " + before
        : lost.isEmpty()
            ? "it also reads " + after
            : "it reads " + after + " in place of " + before;
  }

  private static List<String> sourcesOnlyOf(Step step, Step other) {
    List<String> names = new ArrayList<>();
    for (Step source : step.sources) {
      if (!other.sources.contains(source.partner)) {
        names.add("'" + source.name + "'");
      }
    }
    return names;
  }

  /** The nodes with a number that the other row does not meet. */
  private List<String> holders(List<Row.Passage> own, List<Row.Passage> other, Step step) {
    List<Double> met = new ArrayList<>();
    for (Row.Passage passage : other) {
      met.add(passage.scale());
      met.add(passage.shift());
    }
    List<String> names = new ArrayList<>();
    for (Row.Passage passage : own) {
      boolean scale = passage.scale() != 1 && !met.remove((Double) passage.scale());
      boolean shift = passage.shift() != 0 && !met.remove((Double) passage.shift());
      if ((scale || (shift && !ofScale)) && !names.contains(passage.node())) {
        names.add(passage.node());
      }
    }
    return names.isEmpty() ? everyNode(own, step) : names;
  }

  private static List<String> everyNode(List<Row.Passage> passages, Step step) {
    List<String> names = new ArrayList<>();
    for (Row.Passage passage : passages) {
      if (!names.contains(passage.node())) {
        names.add(passage.node());
      }
    }
    return names.isEmpty() ? List.of(step.name) : names;
  }

  /** The nodes that may have been given another input: all but the linear sources themselves. */
  private static List<String> movers(List<Row.Passage> passages, Step step) {
    List<String> names = new ArrayList<>(everyNode(passages, step));
    for (Step source : step.sources) {
      names.remove(source.name);
    }
    if (!names.contains(step.name) && (step.kind != Step.Kind.OUTPUT || names.isEmpty())) {
      names.add(step.name);
    }
    return names;
  }
}
