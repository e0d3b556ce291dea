package org.hexagondiff.search.sweep;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the parameter's interval into segments, on each of which some quantisers are constant. Where
 * several neurons meet a tie at once, some round up and some down, so that point is a segment too.
 * Positions are compared as exact fractions.
 */
final class Segments {
  private static final int MOST_JUMPS = 1 << 19;

  /** A float32 step times a level below this is a double. */
  static final BigDecimal HIGHEST_LEVEL = BigDecimal.valueOf((1 << 28) - 1);

  /** Covers the seven roundings behind a limit of a jump, as a share of its terms. */
  private static final double ROUNDINGS = 0x1p-49;

  /** What a neuron reads and rounds to. Equal pixels share one, which saves most of the work. */
  private record Reading(ClampedLine line, Levelling levelling) {}

  /** The levels of a reading: the first, and the segment at which each later one begins. */
  private static final class Levels {
    final int first;
    final int direction;
    final int[] segments;

    Levels(int first, int last) {
      this.first = first;
      direction = Integer.signum(last - first);
      segments = new int[Math.abs(last - first)];
    }
  }

  /**
   * A change of level where a line meets an edge: there, or just after. Doubles tell that place to
   * within two limits, and only places whose limits overlap are compared as fractions.
   */
  private record Jump(
      ClampedLine line,
      double edge,
      double least,
      double most,
      boolean after,
      Levels levels,
      int index) {
    int compareTo(Jump other) {
      if (most < other.least || other.most < least) {
        return most < other.least ? -1 : 1;
      }
      int order =
          numerator()
              .multiply(other.line.slope().abs())
              .compareTo(other.numerator().multiply(line.slope().abs()));
      return order != 0 ? order : Boolean.compare(after, other.after);
    }

    private BigDecimal numerator() {
      BigDecimal rise = new BigDecimal(edge).multiply(line.divisor()).subtract(line.offset());
      return levels.direction > 0 ? rise : rise.negate();
    }
  }

  private final double lower;
  private final double upper;
  private final Map<InputQuantisers.Quantiser, Levels[]> levelsOf = new IdentityHashMap<>();
  private final DoubleArrayList starts = new DoubleArrayList();
  private final DoubleArrayList ends = new DoubleArrayList();

  private Segments(double lower, double upper) {
    this.lower = lower;
    this.upper = upper;
  }

  /** Null if there are too many segments, or levels that doubles cannot hold, or on a stop. */
  static @Nullable Segments of(
      List<InputQuantisers.Quantiser> members, double lower, double upper, BooleanSupplier stop) {
    Segments segments = new Segments(lower, upper);
    Map<Reading, Levels> known = new HashMap<>();
    List<Jump> jumps = new ArrayList<>();
    for (InputQuantisers.Quantiser quantiser : members) {
      Levels[] own = new Levels[quantiser.steps().length];
      for (int j = 0; j < own.length; j++) {
        Levels levels =
            known.computeIfAbsent(
                new Reading(
                    quantiser.lines()[j], new Levelling(quantiser.steps()[j], quantiser.rule())),
                reading -> segments.levels(reading, jumps));
        if (levels == null || stop.getAsBoolean()) {
          return null;
        }
        own[j] = levels;
      }
      segments.levelsOf.put(quantiser, own);
    }
    segments.number(jumps);
    return segments;
  }

  /** Lists a reading's jumps. A line is monotonic, so it passes each level between its ends. */
  private @Nullable Levels levels(Reading reading, List<Jump> jumps) {
    ClampedLine line = reading.line();
    Levelling levelling = reading.levelling();
    BigDecimal first = levelling.of(line.numerator(new BigDecimal(lower)), line.divisor());
    BigDecimal last = levelling.of(line.numerator(new BigDecimal(upper)), line.divisor());
    if ((float) levelling.step() != levelling.step()
        || first.abs().max(last.abs()).compareTo(HIGHEST_LEVEL) > 0
        || Math.abs(last.intValue() - first.intValue()) > MOST_JUMPS - jumps.size()) {
      return null;
    }
    Levels levels = new Levels(first.intValue(), last.intValue());
    double slope = line.slope().doubleValue();
    double offset = line.offset().doubleValue();
    double divisor = line.divisor().doubleValue();
    for (int k = 0; k < levels.segments.length; k++) {
      int from = levels.first + k * levels.direction;
      int to = from + levels.direction;
      Levelling.Edge edge = levelling.above(Math.min(from, to));
      double near = (edge.at() * divisor - offset) / slope;
      double terms = Math.abs(edge.at() * divisor) + Math.abs(offset) + Double.MIN_NORMAL;
      double error = ROUNDINGS * (terms / Math.abs(slope)) + Double.MIN_NORMAL;
      if (!(isNormal(slope) && isNormal(divisor) && Double.isFinite(near + error))) {
        return null;
      }
      boolean after = edge.goesUp() != (to > from);
      jumps.add(new Jump(line, edge.at(), near - error, near + error, after, levels, k));
    }
    return levels;
  }

  private static boolean isNormal(double number) {
    return Math.abs(number) >= Double.MIN_NORMAL && Double.isFinite(number);
  }

  private void number(List<Jump> jumps) {
    jumps.sort(Jump::compareTo);
    starts.add(lower);
    for (int k = 0; k < jumps.size(); k++) {
      Jump jump = jumps.get(k);
      if (k == 0 || jumps.get(k - 1).compareTo(jump) != 0) {
        ends.add(Math.min(upper, jump.most()));
        starts.add(Math.max(lower, jump.least()));
      }
      jump.levels().segments[jump.index()] = starts.size() - 1;
    }
    ends.add(upper);
    // A range runs from its first segment's start to its last one's end, so both must rise.
    for (int k = 1, last = count() - 1; k <= last; k++) {
      ends.set(k, Math.max(ends.get(k), ends.get(k - 1)));
      starts.set(last - k, Math.min(starts.get(last - k), starts.get(last - k + 1)));
    }
  }

  int count() {
    return starts.size();
  }

  /** A parameter that is not above any of the segment's. */
  double start(int segment) {
    return starts.get(segment);
  }

  /** A parameter that is not below any of the segment's. */
  double end(int segment) {
    return ends.get(segment);
  }

  /** Reads what a quantiser gives on each segment, fastest from one to the next. For one thread. */
  final class Cursor {
    final int tensor;
    private final Levels[] levels;
    private final double[] steps;
    private final double[] values;

    /** How many of each neuron's jumps lie behind. */
    private final int[] passed;

    Cursor(InputQuantisers.Quantiser quantiser) {
      tensor = quantiser.tensor();
      levels = Objects.requireNonNull(levelsOf.get(quantiser));
      steps = quantiser.steps();
      values = new double[levels.length];
      passed = new int[levels.length];
    }

    /** The exact values, in an array that is reused. */
    double[] at(int segment) {
      for (int j = 0; j < values.length; j++) {
        int[] jumps = levels[j].segments;
        int count = passed[j];
        while (count < jumps.length && jumps[count] <= segment) {
          count++;
        }
        while (count > 0 && jumps[count - 1] > segment) {
          count--;
        }
        passed[j] = count;
        values[j] = (levels[j].first + levels[j].direction * count) * steps[j];
      }
      return values;
    }
  }
}
