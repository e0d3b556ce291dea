package org.hexagondiff.relax;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.activation.elementary.Arc;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sound bounds are also good ones. */
final class TightnessTest {
  private static final int HALF_GRID = 100;

  /** No line can be lower at the centre than a chord that spans it. */
  @ParameterizedTest
  @MethodSource("org.hexagondiff.relax.Exact#all")
  void linesAreNearlyTheBestAtTheCentre(Exact exact) {
    Activation f = exact.activation();
    Random random = new Random(1);
    Relaxation relaxation = Relaxations.of(f, 1);
    Lines lines = new Lines(1);
    double[] choices = new double[6];
    for (int trial = 0; trial < 200; trial++) {
      double radius = Math.pow(10, random.nextDouble(-2, 1.3));
      double centre = random.nextGaussian() * (trial % 2 == 0 ? 1.5 : radius);
      double lower = centre - radius;
      double upper = centre + radius;
      if (!f.admits(lower, upper) || (f instanceof Arc arc && lower < arc.cut())) {
        continue;
      }
      relaxation.lines(new double[] {lower}, new double[] {upper}, lines);
      double[] values = new double[2 * HALF_GRID + 1];
      for (int k = 0; k < values.length; k++) {
        values[k] = f.value(centre + radius * (k - HALF_GRID) / HALF_GRID);
      }
      double least = values[HALF_GRID];
      double most = least;
      for (int a = 1; a <= HALF_GRID; a++) {
        for (int b = 1; b <= HALF_GRID; b++) {
          double chord = (b * values[HALF_GRID - a] + a * values[HALF_GRID + b]) / (a + b);
          least = Math.min(least, chord);
          most = Math.max(most, chord);
        }
      }
      double allowed = 0.03 * (most - least) + 1e-11 * (1 + f.steepest(lower, upper));
      String range = lower + " to " + upper;
      assertEquals(least, lines.lowerSlope[0] * centre + lines.lowerIntercept[0], allowed, range);
      assertEquals(most, lines.upperSlope[0] * centre + lines.upperIntercept[0], allowed, range);
      int usual = 2 + 2 * (int) relaxation.choices(lower, upper, true, choices, 0);
      assertEquals(most, choices[usual] * centre + choices[usual + 1], allowed, range);
      usual = 2 + 2 * (int) relaxation.choices(lower, upper, false, choices, 0);
      assertEquals(least, choices[usual] * centre + choices[usual + 1], allowed, range);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.1, -1, 2.5})
  void stableRectifiersAreExactAndUseNoPlane(double leak) {
    Gbounds g = new RandomHexagons(2).layer(500, true);
    Dbounds result = new Dbounds(g.slots);
    Relaxations.of(new Rectifier(leak), g.slots).linearize(g, result);
    Lines lines = result.first();
    for (int i = 0; i < g.slots; i++) {
      if (g.lx[i] >= 0 || g.ux[i] <= 0) {
        double slope = g.ux[i] <= 0 ? leak : 1;
        assertArrayEquals(
            new double[] {slope, slope, 0, 0, 0, 0},
            new double[] {
              lines.lowerSlope[i], lines.upperSlope[i], lines.lowerIntercept[i],
              lines.upperIntercept[i], result.lower().weight[i], result.upper().weight[i]
            });
      }
    }
  }

  @ParameterizedTest
  @MethodSource("org.hexagondiff.relax.Exact#all")
  void theWeightPicksWhatIsTighterAtTheCentre(Exact f) {
    Gbounds g =
        new RandomHexagons(3).layer(500, f.activation() instanceof Rectifier, f.activation());
    for (int i = 0; i < g.slots; i++) {
      g.tighten(i);
    }
    Dbounds result = new Dbounds(g.slots);
    Relaxations.of(f.activation(), g.slots).linearize(g, result);
    for (int i = 0; i < g.slots; i++) {
      double x = (g.lx[i] + g.ux[i]) / 2;
      double y = (g.ly[i] + g.uy[i]) / 2;
      double reach = 1 + g.beta[i] * (Math.abs(x) + g.ux[i] - x) + Math.abs(y) + g.uy[i] - y;
      double tie = 1e-12 * reach * (1 + f.activation().steepest(-reach, reach));
      for (int side = -1; side <= 1; side += 2) {
        Plane plane = side > 0 ? result.upper() : result.lower();
        double separate =
            line(result.second(), side, i, y) - g.beta[i] * line(result.first(), -side, i, x);
        double gain = side * (separate - at(plane, i, x, y));
        if (Math.abs(gain) > tie) {
          assertEquals(gain > 0 ? 1 : 0, plane.weight[i], RandomHexagons.describe(g, i));
        }
      }
    }
  }

  @Test
  void theReluPlaneIsTheChordOfTheDifference() {
    Dbounds result = linearize(Rectifier.RELU, RandomHexagons.single(-5, 5, -0.1, 0.3));
    assertEquals(0.75, result.upper().onY[0], 1e-12);
    assertEquals(0.075, result.upper().intercept[0], 1e-12);
    assertEquals(-0.25, result.lower().onX[0], 1e-12);
    assertEquals(-0.075, result.lower().intercept[0], 1e-12);
  }

  /** Planes in d alone would be the range of slopes times d apart. */
  @Test
  void leaningPlanesFollowANearlyConstantDifference() {
    Activation[] curves = {
      Activations.TANH,
      Activations.SIGMOID,
      Activations.SOFTPLUS,
      Activations.GELU,
      Activations.SILU,
      Activations.HARD_SWISH,
      Activations.SQUARE
    };
    for (Activation f : curves) {
      for (double d : new double[] {1e-3, -1e-3}) {
        Dbounds result = linearize(f, RandomHexagons.single(0.6, 0.8, d - 1e-5, d + 1e-5));
        double apart = at(result.upper(), 0, 0.7, 0.7 + d) - at(result.lower(), 0, 0.7, 0.7 + d);
        double upright = Math.abs(d * (f.derivative(0.8) - f.derivative(0.6)));
        assertTrue(apart < 0.1 * upright, f + ": " + apart / upright);
      }
    }
  }

  @Test
  void saturatingCurvesKeepTheirRangeOverHugeInputs() {
    Gbounds g = RandomHexagons.single(-1e100, 1e120, 0, 0);
    Lines sigmoid = linearize(Activations.SIGMOID, g).first();
    assertEquals(0, sigmoid.least[0]);
    assertEquals(1, sigmoid.most[0]);
    assertEquals(1, line(sigmoid, 1, 0, 5e119), 1e-9);
    assertEquals(0, linearize(Activations.SOFTPLUS, g).first().least[0], 1e-300);
  }

  @Test
  void choicesAreTangentsAcrossAConcaveRangeAndOneChordBelowIt() {
    Relaxation tanh = Relaxations.of(Activations.TANH, 1);
    double[] lines = new double[6];
    assertEquals(0, tanh.choices(0, 3, true, lines, 0));
    for (int k = 0; k < 3; k++) {
      assertEquals(Activations.TANH.derivative(2.5 - k), lines[2 * k], 1e-12);
    }
    tanh.choices(0, 3, false, lines, 0);
    assertEquals(Math.tanh(3) / 3, lines[0], 1e-12);
    assertEquals(lines[0], lines[4]);
    assertEquals(1, Relaxations.of(Rectifier.RELU, 1).choices(-1, 2, false, lines, 0));
    assertArrayEquals(new double[] {0, 0, 0.5, 0, 1, 0}, lines);
  }

  private static Dbounds linearize(Activation f, Gbounds g) {
    Dbounds result = new Dbounds(g.slots);
    Relaxations.of(f, g.slots).linearize(g, result);
    return result;
  }

  private static double at(Plane plane, int i, double x, double y) {
    return plane.onX[i] * x + plane.onY[i] * y + plane.intercept[i];
  }

  private static double line(Lines lines, int side, int i, double x) {
    return side > 0
        ? lines.upperSlope[i] * x + lines.upperIntercept[i]
        : lines.lowerSlope[i] * x + lines.lowerIntercept[i];
  }
}
