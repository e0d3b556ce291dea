package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.eclipse.collections.impl.set.mutable.primitive.DoubleHashSet;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.tensor.FloatFormat;
import org.jspecify.annotations.Nullable;

/** Two tensors of weights, number by number, and a name for the way in which they differ. */
final class WeightComparison {
  private static final int CODES = 256;

  /** One side's numbers, in rows with a gain for each column. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Side(Numbers values, double[] gains) {
    static Side plain(Numbers values) {
      return new Side(values, new double[] {1});
    }

    Side unscaled() {
      double[] ones = new double[gains.length];
      Arrays.fill(ones, 1);
      return new Side(values, ones);
    }
  }

  final Gap gap;

  /** Whether no product with a gain rounded. */
  boolean exact = true;

  private final Side first;
  private final Side second;
  private final int @Nullable [] order;
  private final double tolerance;
  private double errorSquares;
  private double sizeSquares;

  /** {@code order} gives the first's row for each of the second's, unless they are in order. */
  WeightComparison(Side first, Side second, int @Nullable [] order, double tolerance) {
    this.first = first;
    this.second = second;
    this.order = order;
    this.tolerance = tolerance;
    gap = new Gap(tolerance);
    int width = first.gains.length;
    if (order != null
        || !Arrays.equals(first.gains, second.gains)
        || !first.values.equals(second.values)) {
      for (int row = 0; row < second.values.length() / width; row++) {
        compareRow(start(row), row * width);
      }
    }
    if (gap.changed == 0 && gap.deviation == 0) {
      exact = isExact(first) && isExact(second);
    }
  }

  private int start(int row) {
    return (order == null ? row : order[row]) * first.gains.length;
  }

  private void compareRow(int ours, int theirs) {
    for (int c = 0; c < first.gains.length; c++) {
      double a = first.values.at(ours + c) * first.gains[c];
      double b = second.values.at(theirs + c) * second.gains[c];
      gap.add(a, b);
      errorSquares += (a - b) * (a - b);
      sizeSquares += a * a + b * b;
    }
  }

  private static boolean isExact(Side side) {
    int width = side.gains.length;
    for (int c = 0; c < width; c++) {
      for (int k = c; Math.abs(side.gains[c]) != 1 && k < side.values.length(); k += width) {
        if (!Row.isExactProduct(side.values.at(k), side.gains[c])) {
          return false;
        }
      }
    }
    return true;
  }

  /** About 0 for a copy, and about 1 for unrelated weights. */
  double distance() {
    return errorSquares == 0 ? 0 : errorSquares < sizeSquares ? errorSquares / sizeSquares : 1;
  }

  /** The finding for a linear step. If only its gains changed, that names their nodes. */
  Finding finding(Step a, Step b) {
    WeightComparison stored =
        new WeightComparison(first.unscaled(), second.unscaled(), order, tolerance);
    Gap gains = new Gap(tolerance);
    for (int c = 0; c < first.gains.length; c++) {
      gains.add(first.gains[c], second.gains[c]);
    }
    if (stored.gap.changed == 0 && gains.changed > 0) {
      return new Finding(
          Kind.CONSTANTS,
          scales(a),
          scales(b),
          "changed",
          "the scale " + gains.furthest(),
          gains.largest,
          gains.isSlight() ? Doubt.NONE : Doubt.IF_OFFSET,
          a.tensor);
    }
    // Where both keep their normalisations apart, the stored numbers tell most.
    if (stored.gap.changed > 0 && (gains.changed == 0 || stored.distance() <= 2 * distance())) {
      return stored.finding(List.of(a.name), List.of(b.name), a.tensor);
    }
    return finding(withScales(a), withScales(b), a.tensor);
  }

  private static List<String> scales(Step step) {
    List<String> scales = Objects.requireNonNull(step.weights).scales;
    return scales.isEmpty() ? List.of(step.name) : List.copyOf(scales);
  }

  private static List<String> withScales(Step step) {
    List<String> names = new ArrayList<>(scales(step));
    names.remove(step.name);
    names.add(0, step.name);
    return names;
  }

  Finding finding(List<String> firstNodes, List<String> secondNodes, int place) {
    String how = how();
    boolean sure = !how.equals("changed") || gap.isSlight() || 2 * gap.changed < gap.count;
    return new Finding(
        Kind.WEIGHTS,
        firstNodes,
        secondNodes,
        how,
        gap.changed + " of " + second.values.length() + " numbers; " + gap.furthest(),
        gap.largest,
        sure ? Doubt.NONE : Doubt.IF_OFFSET,
        place);
  }

  private String how() {
    boolean halves = true;
    boolean brains = true;
    boolean zeros = true;
    int width = first.gains.length;
    for (int k = 0; k < second.values.length() && (halves || brains || zeros); k++) {
      double a = first.values.at(start(k / width) + k % width) * first.gains[k % width];
      double b = second.values.at(k) * second.gains[k % width];
      halves = halves && Float16.round(a) == b;
      brains = brains && FloatFormat.BFLOAT16.round(a, false) == b;
      zeros = zeros && (a == b || b == 0);
    }
    if (halves || brains) {
      return "rounded to " + (halves ? "float16" : "bfloat16");
    } else if (zeros) {
      return "pruned";
    }
    boolean coarse = hasFewValues(second.values) || hasSteps(second.values, width);
    return coarse && gap.isSlight() && 2 * gap.changed > gap.count ? "quantised" : "changed";
  }

  /** Whether a tensor has one grid of 8 bits at most. */
  private static boolean hasFewValues(Numbers values) {
    DoubleHashSet seen = new DoubleHashSet();
    for (int k = 0; k < values.length() && seen.size() <= CODES; k++) {
      seen.add(values.at(k));
    }
    return seen.size() <= CODES && seen.size() < values.length() * 0.95;
  }

  /** Whether each column is on a symmetric grid of 8 bits that ends at its largest value. */
  private static boolean hasSteps(Numbers values, int width) {
    for (int c = 0; c < width; c++) {
      double largest = 0;
      for (int k = c; k < values.length(); k += width) {
        largest = Math.max(largest, Math.abs(values.at(k)));
      }
      for (int k = c; k < values.length(); k += width) {
        double code = values.at(k) / largest * 127;
        if (Math.abs(code - Math.rint(code)) > 1e-3) {
          return false;
        }
      }
    }
    return values.length() > width;
  }
}
