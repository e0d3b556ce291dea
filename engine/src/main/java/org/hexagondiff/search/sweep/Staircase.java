package org.hexagondiff.search.sweep;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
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
 * Cuts the parameter's interval into treads, on each of which some quantisers are constant. Where
 * several neurons meet a tie at once, some round up and some down, so that point is a tread too.
 * Positions are compared as exact fractions.
 */
final class Staircase {
  private static final int MOST_RISERS = 1 << 19;

  /** A float32 step times a level below this is a double. */
  private static final BigDecimal HIGHEST_LEVEL = BigDecimal.valueOf(1 << 28);

  private static final BigDecimal HALF = new BigDecimal("0.5");

  /** What a neuron reads and rounds to. Equal pixels share one, which saves most of the work. */
  private record Reading(Ramp ramp, double step) {}

  /** The levels of a reading: the first, and the tread at which each later one begins. */
  private static final class Flight {
    final int first;
    final int direction;
    final int[] treads;

    Flight(int first, int last) {
      this.first = first;
      direction = Integer.signum(last - first);
      treads = new int[Math.abs(last - first)];
    }

    int level(int tread) {
      int found = Arrays.binarySearch(treads, tread);
      return first + direction * (found >= 0 ? found + 1 : -found - 1);
    }
  }

  /** A change of level at a fraction: on it if the new level is even, and else just after. */
  private record Riser(
      BigDecimal numerator,
      BigDecimal denominator,
      double near,
      boolean after,
      Flight flight,
      int index) {
    // Rounding is monotonic, so near positions that differ are in the true order.
    static final Comparator<Riser> ORDER =
        Comparator.comparingDouble(Riser::near)
            .thenComparing(
                (a, b) ->
                    a.numerator
                        .multiply(b.denominator)
                        .compareTo(b.numerator.multiply(a.denominator)))
            .thenComparing(Riser::after);
  }

  private final double lower;
  private final double upper;
  private final Map<Entrance.Gate, Flight[]> flights = new HashMap<>();
  private final DoubleArrayList edges = new DoubleArrayList();

  private Staircase(double lower, double upper) {
    this.lower = lower;
    this.upper = upper;
  }

  /** Null if there are too many treads, or levels that doubles cannot hold, or on a stop. */
  static @Nullable Staircase of(
      List<Entrance.Gate> gates, double lower, double upper, BooleanSupplier stop) {
    Staircase staircase = new Staircase(lower, upper);
    Map<Reading, Flight> known = new HashMap<>();
    List<Riser> risers = new ArrayList<>();
    for (Entrance.Gate gate : gates) {
      Flight[] own = new Flight[gate.steps().length];
      for (int j = 0; j < own.length; j++) {
        Flight flight =
            known.computeIfAbsent(
                new Reading(gate.ramps()[j], gate.steps()[j]),
                reading -> staircase.climb(reading, risers));
        if (flight == null || stop.getAsBoolean()) {
          return null;
        }
        own[j] = flight;
      }
      staircase.flights.put(gate, own);
    }
    staircase.number(risers);
    return staircase;
  }

  /** Lists a reading's risers. A ramp is monotonic, so it passes each level between its ends. */
  private @Nullable Flight climb(Reading reading, List<Riser> risers) {
    Ramp ramp = reading.ramp();
    BigDecimal step = new BigDecimal(reading.step()).multiply(ramp.divisor());
    BigDecimal first =
        ramp.numerator(new BigDecimal(lower)).divide(step, 0, RoundingMode.HALF_EVEN);
    BigDecimal last = ramp.numerator(new BigDecimal(upper)).divide(step, 0, RoundingMode.HALF_EVEN);
    if ((float) reading.step() != reading.step()
        || first.abs().max(last.abs()).compareTo(HIGHEST_LEVEL) > 0
        || Math.abs(last.intValue() - first.intValue()) > MOST_RISERS - risers.size()) {
      return null;
    }
    Flight flight = new Flight(first.intValue(), last.intValue());
    BigDecimal denominator = ramp.slope().abs();
    for (int k = 0; k < flight.treads.length; k++) {
      int from = flight.first + k * flight.direction;
      int to = from + flight.direction;
      BigDecimal tie = BigDecimal.valueOf(Math.min(from, to)).add(HALF).multiply(step);
      BigDecimal rise = tie.subtract(ramp.offset());
      BigDecimal numerator = flight.direction > 0 ? rise : rise.negate();
      double near = numerator.divide(denominator, MathContext.DECIMAL128).doubleValue() + 0.0;
      risers.add(new Riser(numerator, denominator, near, to % 2 != 0, flight, k));
    }
    return flight;
  }

  private void number(List<Riser> risers) {
    risers.sort(Riser.ORDER);
    edges.add(lower);
    for (int k = 0; k < risers.size(); k++) {
      Riser riser = risers.get(k);
      if (k == 0 || Riser.ORDER.compare(risers.get(k - 1), riser) != 0) {
        edges.add(riser.near());
      }
      riser.flight().treads[riser.index()] = edges.size() - 1;
    }
    edges.add(upper);
  }

  int treads() {
    return edges.size() - 1;
  }

  /** A parameter that is not above any of the tread's. */
  double start(int tread) {
    return Math.max(lower, Math.nextDown(edges.get(tread)));
  }

  /** A parameter that is not below any of the tread's. */
  double end(int tread) {
    return Math.min(upper, Math.nextUp(edges.get(tread + 1)));
  }

  /** What a quantiser gives on a tread, exactly. */
  double[] values(Entrance.Gate gate, int tread) {
    Flight[] own = Objects.requireNonNull(flights.get(gate));
    double[] values = new double[own.length];
    for (int j = 0; j < values.length; j++) {
      values[j] = own[j].level(tread) * gate.steps()[j];
    }
    return values;
  }
}
