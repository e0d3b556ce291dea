package org.hexagondiff.relax;

import static org.hexagondiff.relax.Exact.big;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.Hardware;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Sigmoids;
import org.hexagondiff.kernel.linearize.Slopes;
import org.hexagondiff.kernel.linearize.TanhSamples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The linearization kernels that this JVM picks keep their promises and allocate nothing. */
final class KernelsTest {
  static List<Activation> activations() {
    return List.of(
        Rectifier.RELU,
        new Rectifier(0.2),
        Activations.TANH,
        Activations.SIGMOID,
        Activations.GELU);
  }

  @ParameterizedTest
  @MethodSource("activations")
  void linesAloneNeedNoPadding(Activation f) {
    for (int slots : new int[] {0, 1, 2, 3, 7, 8, 9, 17, 50, 131}) {
      Gbounds g = ordinary(slots);
      Dbounds expected = new Dbounds(slots);
      Relaxation relaxation = Relaxations.of(f, slots);
      relaxation.linearize(g, expected);
      Lines alone = new Lines(slots);
      relaxation.lines(Arrays.copyOf(g.ly, slots), Arrays.copyOf(g.uy, slots), alone);
      assertClose(arrays(expected.second()), arrays(alone), slots);
    }
  }

  /** Vector code allocates until it is compiled, so this waits for a round that does not. */
  @ParameterizedTest
  @MethodSource("activations")
  void aWarmRelaxationAllocatesNothing(Activation f) {
    Hardware.warmUpNativeWidth();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Gbounds g = ordinary(50);
    Dbounds result = new Dbounds(g.slots);
    Relaxation relaxation = Relaxations.of(f, g.slots);
    double[] choices = new double[6];
    long allocated = -1;
    for (int round = 0; round < 2000 && allocated != 0; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < g.slots; i++) {
        g.tighten(i);
        relaxation.linearize(g, result);
        relaxation.choices(g.lx[i], g.ux[i], i % 2 == 0, choices, 0);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertEquals(0, allocated);
  }

  @Test
  void tanhIsWithinItsStatedError() {
    Exact tanh =
        Exact.all().stream()
            .filter(f -> f.activation().equals(Activations.TANH))
            .findAny()
            .orElseThrow();
    Random random = new Random(2);
    double[] z = new double[2000];
    double[] out = new double[z.length];
    Arrays.setAll(
        z,
        i -> random.nextGaussian() * Math.pow(10, random.nextDouble(i % 8 == 0 ? -30 : -1.5, 1.5)));
    Kernels.sigmoids().tanh(z, out, z.length);
    for (int i = 0; i < z.length; i++) {
      double error = big(out[i]).subtract(tanh.at(z[i])).doubleValue();
      assertEquals(0, error / out[i], 0x1p-47, "at " + z[i]);
    }
  }

  @Test
  void theSlopeOfTanhStaysBetweenItsLines() {
    Random random = new Random(3);
    int slots = 4000;
    TanhSamples range = TanhSamples.of(1, slots);
    Slopes slopes = Slopes.of(slots);
    for (int i = 0; i < slots; i++) {
      range.lower()[i] = random.nextDouble(-3, 2);
      range.upper()[i] = range.lower()[i] + Math.pow(10, random.nextDouble(-2, 1));
    }
    Sigmoids kernel = Kernels.sigmoids();
    kernel.tanh(range.lower(), range.atLower(), slots);
    kernel.tanh(range.upper(), range.atUpper(), slots);
    kernel.slopes(range, range, slopes, slots);
    for (int i = 0; i < slots; i++) {
      for (int step = 0; step <= 128; step++) {
        double z = range.lower()[i] + (range.upper()[i] - range.lower()[i]) * step / 128;
        double slope = Activations.TANH.derivative(z);
        double rest = slope - slopes.trend()[i] * z;
        assertTrue(slopes.least()[i] <= slope && slope <= slopes.most()[i]);
        assertTrue(slopes.below()[i] <= rest && rest <= slopes.above()[i]);
      }
    }
  }

  private static Gbounds ordinary(int slots) {
    Random random = new Random(slots);
    Gbounds g = new Gbounds(slots);
    for (int i = 0; i < slots; i++) {
      g.lx[i] = 2 * random.nextGaussian() - 1;
      g.ux[i] = g.lx[i] + random.nextDouble(0.1, 3);
      g.ld[i] = 0.1 * random.nextGaussian();
      g.ud[i] = g.ld[i] + random.nextDouble(0.01, 0.2);
      g.ly[i] = g.lx[i] + g.ld[i] + 0.003;
      g.uy[i] = g.ux[i] + g.ud[i] - 0.002;
    }
    return g;
  }

  private static double[][] arrays(Lines lines) {
    return new double[][] {
      lines.lowerSlope,
      lines.lowerIntercept,
      lines.upperSlope,
      lines.upperIntercept,
      lines.least,
      lines.most
    };
  }

  private static void assertClose(double[][] expected, double[][] actual, int slots) {
    for (int array = 0; array < expected.length; array++) {
      for (int i = 0; i < actual[array].length; i++) {
        double wanted = i < slots ? expected[array][i] : actual[array][i];
        assertTrue(Double.isFinite(actual[array][i]));
        assertEquals(wanted, actual[array][i], 1e-11, "array " + array + ", slot " + i);
      }
    }
  }
}
