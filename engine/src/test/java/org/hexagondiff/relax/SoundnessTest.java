package org.hexagondiff.relax;

import static org.hexagondiff.relax.Exact.big;
import static org.hexagondiff.relax.RandomHexagons.describe;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every line, choice and plane holds, to the last digit of the exact values. */
final class SoundnessTest {
  /** Raise this property for a longer search. */
  private static final int SLOTS = Integer.getInteger("hexagondiff.test.slots", 101);

  private static final int GRID = 64;

  @ParameterizedTest
  @MethodSource("org.hexagondiff.relax.Exact#all")
  void linesAndChoicesHold(Exact f) {
    RandomHexagons random = new RandomHexagons(f.toString().hashCode());
    Gbounds g = random.layer(SLOTS, false, f.activation());
    Dbounds result = linearize(f.activation(), g);
    Relaxation relaxation = Relaxations.of(f.activation(), SLOTS);
    double[] choices = new double[7];
    for (int slot = 0; slot < SLOTS; slot++) {
      int i = slot;
      double l = g.lx[i];
      double u = g.ux[i];
      Map<Double, BigDecimal> values = new HashMap<>();
      for (double x : random.points(l, u)) {
        values.put(x, f.at(x));
      }
      for (int side = -1; side <= 1; side += 2) {
        List<double[]> lines = new ArrayList<>();
        Lines first = result.first();
        lines.add(new double[] {0, side > 0 ? first.most[i] : first.least[i]});
        lines.add(
            side > 0
                ? new double[] {first.upperSlope[i], first.upperIntercept[i]}
                : new double[] {first.lowerSlope[i], first.lowerIntercept[i]});
        relaxation.choices(l, u, side > 0, choices, 1);
        assertTrue(choices[1] <= choices[3] && choices[3] <= choices[5], describe(g, i));
        for (int at = 1; at < choices.length; at += 2) {
          lines.add(new double[] {choices[at], choices[at + 1]});
        }
        for (double[] line : lines) {
          values.computeIfAbsent(closest(f.activation(), side, line[0], l, u), f::at);
          for (Map.Entry<Double, BigDecimal> point : values.entrySet()) {
            BigDecimal bound = big(line[0]).multiply(big(point.getKey())).add(big(line[1]));
            assertSide(
                side,
                bound,
                point.getValue(),
                () -> "at " + point.getKey() + " of " + describe(g, i));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("org.hexagondiff.relax.Exact#all")
  void planesHold(Exact f) {
    RandomHexagons random = new RandomHexagons(f.toString().hashCode() + 1L);
    Gbounds g = random.layer(SLOTS, f.activation() instanceof Rectifier, f.activation());
    Dbounds result = linearize(f.activation(), g);
    int checked = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
      int i = slot;
      if (!f.activation().admits(g.ly[i], g.uy[i])) {
        continue; // It has no partner.
      }
      Map<BigDecimal, BigDecimal> values = new HashMap<>();
      for (BigDecimal[] point : random.points(g, i)) {
        BigDecimal x = point[0];
        BigDecimal y = point[1];
        BigDecimal first = values.computeIfAbsent(x, f.function());
        BigDecimal difference =
            values.computeIfAbsent(y, f.function()).subtract(big(g.beta[i]).multiply(first));
        // Close points cancel, and leave less than the digits of a curve's values can show.
        BigDecimal unsure =
            f.activation() instanceof Rectifier
                ? BigDecimal.ZERO
                : first.abs().scaleByPowerOfTen(-29);
        Supplier<String> where =
            () -> "at " + x.doubleValue() + ", " + y.doubleValue() + " of " + describe(g, i);
        assertSide(1, at(result.upper(), i, x, y), difference.subtract(unsure), where);
        assertSide(-1, at(result.lower(), i, x, y), difference.add(unsure), where);
        checked++;
      }
    }
    assertTrue(checked > 4 * SLOTS);
  }

  /** Many more hexagons and points than decimals allow, against the values and their errors. */
  @ParameterizedTest
  @MethodSource("org.hexagondiff.relax.Exact#all")
  void planesHoldAlongTheSlantedSides(Exact exact) {
    Activation f = exact.activation();
    Gbounds g = new RandomHexagons(3).layer(10 * SLOTS, false, f);
    Dbounds result = linearize(f, g);
    for (int slot = 0; slot < g.slots; slot++) {
      int i = slot;
      for (int step = 0; step < 2 * (GRID + 1); step++) {
        double x = Math.min(g.ux[i], g.lx[i] + (g.ux[i] - g.lx[i]) * (step >> 1) / GRID);
        double y = step % 2 == 0 ? Math.nextUp(x + g.ld[i]) : Math.nextDown(x + g.ud[i]);
        if (!f.admits(y, y)
            || y < g.ly[i]
            || y > g.uy[i]
            || !(y > x + g.ld[i] && y < x + g.ud[i])) {
          continue;
        }
        for (int side = -1; side <= 1; side += 2) {
          Plane plane = side > 0 ? result.upper() : result.lower();
          double onX = plane.onX[i] * x;
          double onY = plane.onY[i] * y;
          double terms = Math.abs(onX) + Math.abs(onY) + Math.abs(plane.intercept[i]);
          double error = f.valueError(x) + f.valueError(y) + 4 * Math.ulp(terms);
          double margin = side * (onX + onY + plane.intercept[i] - (f.value(y) - f.value(x)));
          assertTrue(margin >= -error, () -> "at " + x + ", " + y + " of " + describe(g, i));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("org.hexagondiff.relax.Exact#all")
  void valuesAreWithinTheirStatedError(Exact f) {
    Gbounds g = new RandomHexagons(4).layer(2 * SLOTS, false, f.activation());
    for (double x : Arrays.copyOf(g.lx, g.slots)) {
      BigDecimal error = big(f.activation().value(x)).subtract(f.at(x)).abs();
      assertSide(1, big(f.activation().valueError(x)), error, () -> "at " + x);
    }
  }

  @ParameterizedTest
  @MethodSource("org.hexagondiff.relax.Exact#all")
  void spreadsHold(Exact f) {
    RandomHexagons random = new RandomHexagons(5);
    Gbounds g = random.layer(SLOTS / 2, false, f.activation());
    for (int slot = 0; slot < g.slots; slot++) {
      int i = slot;
      List<BigDecimal> values =
          Arrays.stream(random.points(g.lx[i], g.ux[i])).mapToObj(f::at).sorted().toList();
      BigDecimal top = values.get(values.size() - 1);
      BigDecimal apart = top.subtract(values.get(0)).subtract(top.abs().scaleByPowerOfTen(-29));
      assertSide(1, big(f.activation().spread(g.lx[i], g.ux[i])), apart, () -> describe(g, i));
    }
  }

  @Test
  void aRangeThatLeavesTheDomainHasNoFiniteLine() {
    Map<Activation, double[]> ranges =
        Map.of(
            Activations.LOG,
            new double[] {0, 1},
            Activations.power(0.5),
            new double[] {-Double.MIN_VALUE, 1},
            Activations.power(-0.5),
            new double[] {0, 1},
            Activations.RECIPROCAL,
            new double[] {-1, 1},
            Activations.EXP,
            new double[] {0, 710},
            Activations.TAN,
            new double[] {1, 2},
            Activations.ACOSH,
            new double[] {0.5, 2},
            Activations.ATANH,
            new double[] {0, 1});
    ranges.forEach(
        (f, range) -> {
          Lines lines = linearize(f, RandomHexagons.single(range[0], range[1], 0, 0)).first();
          assertEquals(Double.NEGATIVE_INFINITY, lines.lowerIntercept[0], f.name());
          assertEquals(Double.POSITIVE_INFINITY, lines.upperIntercept[0], f.name());
        });
  }

  private static Dbounds linearize(Activation activation, Gbounds g) {
    Dbounds result = new Dbounds(g.slots);
    Relaxations.of(activation, g.slots).linearize(g, result);
    return result;
  }

  /** Where the function comes closest to a line of some slope, by ever finer grids. */
  private static double closest(Activation f, int side, double slope, double lower, double upper) {
    double best = lower;
    double from = lower;
    double to = upper;
    for (int round = 0; round < 6; round++) {
      double spacing = (to - from) / GRID;
      for (int step = 0; step <= GRID; step++) {
        double x = Math.min(to, from + spacing * step);
        if (side * (f.value(x) - f.value(best) - slope * (x - best)) > 0) {
          best = x;
        }
      }
      from = Math.max(lower, best - spacing);
      to = Math.min(upper, best + spacing);
    }
    return best;
  }

  private static BigDecimal at(Plane plane, int i, BigDecimal x, BigDecimal y) {
    return big(plane.onX[i])
        .multiply(x)
        .add(big(plane.onY[i]).multiply(y))
        .add(big(plane.intercept[i]));
  }

  private static void assertSide(
      int side, BigDecimal bound, BigDecimal value, Supplier<String> where) {
    assertTrue(
        side * bound.compareTo(value) >= 0,
        () ->
            "side "
                + side
                + " is off by "
                + bound.subtract(value).doubleValue()
                + " "
                + where.get());
  }
}
