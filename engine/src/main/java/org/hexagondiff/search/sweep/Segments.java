package org.hexagondiff.search.sweep;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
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
  static final BigDecimal HIGHEST_LEVEL = BigDecimal.valueOf(1 << 28);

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

    int level(int segment) {
      int found = Arrays.binarySearch(segments, segment);
      // A rule may skip a level, so that two begin at once.
      while (found >= 0 && found + 1 < segments.length && segments[found + 1] == segment) {
        found++;
      }
      return first + direction * (found >= 0 ? found + 1 : -found - 1);
    }
  }

  /** A change of level at a fraction: on it, or just after. */
  private record Jump(
      BigDecimal numerator,
      BigDecimal denominator,
      double near,
      boolean after,
      Levels levels,
      int index) {
    // Rounding is monotonic, so near positions that differ are in the true order.
    static final Comparator<Jump> ORDER =
        Comparator.comparingDouble(Jump::near)
            .thenComparing(
                (a, b) ->
                    a.numerator
                        .multiply(b.denominator)
                        .compareTo(b.numerator.multiply(a.denominator)))
            .thenComparing(Jump::after);
  }

  private final double lower;
  private final double upper;
  private final Map<InputQuantisers.Quantiser, Levels[]> levelsOf = new HashMap<>();
  private final DoubleArrayList edges = new DoubleArrayList();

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
    BigDecimal denominator = line.slope().abs();
    for (int k = 0; k < levels.segments.length; k++) {
      int from = levels.first + k * levels.direction;
      int to = from + levels.direction;
      Levelling.Edge edge = levelling.above(Math.min(from, to));
      BigDecimal rise = edge.at().multiply(line.divisor()).subtract(line.offset());
      BigDecimal numerator = levels.direction > 0 ? rise : rise.negate();
      double near = numerator.divide(denominator, MathContext.DECIMAL128).doubleValue() + 0.0;
      jumps.add(new Jump(numerator, denominator, near, edge.goesUp() != (to > from), levels, k));
    }
    return levels;
  }

  private void number(List<Jump> jumps) {
    jumps.sort(Jump.ORDER);
    edges.add(lower);
    for (int k = 0; k < jumps.size(); k++) {
      Jump jump = jumps.get(k);
      if (k == 0 || Jump.ORDER.compare(jumps.get(k - 1), jump) != 0) {
        edges.add(jump.near());
      }
      jump.levels().segments[jump.index()] = edges.size() - 1;
    }
    edges.add(upper);
  }

  int count() {
    return edges.size() - 1;
  }

  /** A parameter that is not above any of the segment's. */
  double start(int segment) {
    return Math.max(lower, Math.nextDown(edges.get(segment)));
  }

  /** A parameter that is not below any of the segment's. */
  double end(int segment) {
    return Math.min(upper, Math.nextUp(edges.get(segment + 1)));
  }

  /** What a quantiser gives on a segment, exactly. */
  double[] values(InputQuantisers.Quantiser quantiser, int segment) {
    Levels[] own = Objects.requireNonNull(levelsOf.get(quantiser));
    double[] values = new double[own.length];
    for (int j = 0; j < values.length; j++) {
      values[j] = own[j].level(segment) * quantiser.steps()[j];
    }
    return values;
  }
}
