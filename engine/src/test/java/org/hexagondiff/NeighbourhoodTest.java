package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.hexagondiff.eval.Evaluator;
import org.junit.jupiter.api.Test;

class NeighbourhoodTest {
  private static final Options OPTIONS = Options.defaults().withThreads(1).withMaxSubproblems(400);
  private static final Neighbourhood NONE = Neighbourhood.none();

  private final Random random = new Random(2);

  @Test
  void boxesAreTheTightestThatHoldTheExactOnes() {
    for (int trial = 0; trial < 2000; trial++) {
      double value = Math.scalb(random.nextGaussian(), random.nextInt(40) - 20);
      double radius = trial % 10 == 0 ? 0 : Math.scalb(random.nextDouble(), -random.nextInt(70));
      Region box = NONE.withRadius(radius).around(new double[] {value});
      BigDecimal lower = new BigDecimal(value).subtract(new BigDecimal(radius));
      BigDecimal upper = new BigDecimal(value).add(new BigDecimal(radius));
      assertTrue(new BigDecimal(box.lower(0)[0]).compareTo(lower) <= 0);
      assertTrue(new BigDecimal(Math.nextUp(box.lower(0)[0])).compareTo(lower) > 0);
      assertTrue(new BigDecimal(box.upper(0)[0]).compareTo(upper) >= 0);
      assertTrue(new BigDecimal(Math.nextDown(box.upper(0)[0])).compareTo(upper) < 0);
    }
  }

  @Test
  void radiiAddUpAndBoxesAreClipped() {
    Neighbourhood clipped = NONE.withRadius(0.25).withClip(0, 1);
    Region box = clipped.withRadii(new double[] {0, 0.125, 0}).around(new double[] {0, 0.5, 1});
    assertArrayEquals(new double[] {0, 0.125, 0.75}, box.lower(0));
    assertArrayEquals(new double[] {0.25, 0.875, 1}, box.upper(0));
    assertEquals(List.of(), box.parameters());
    assertThrows(InvalidInputException.class, () -> clipped.around(new double[] {255}));
  }

  @Test
  void badSizesAreRefused() {
    double[] two = {1, 2};
    for (Runnable bad :
        List.<Runnable>of(
            () -> NONE.around(new double[] {Double.NaN}),
            () -> NONE.withShift(-1),
            () -> NONE.withScale(Double.NaN),
            () -> NONE.withClip(1, 0),
            () -> NONE.withRadii(new double[3]).around(two),
            () -> NONE.withDirections(new double[3]).around(two),
            () -> NONE.withScale(Double.MAX_VALUE).around(two),
            () -> NONE.between(two, new double[3]),
            () -> NONE.between(Samples.of(two, List.of(2), Network.builder(2).relu().build())),
            () -> Region.union(List.of(NONE.withShift(1).around(two))))) {
      assertThrows(InvalidInputException.class, bad::run);
    }
  }

  @Test
  void allMovesCombineAsDocumented() {
    double[] sample = {0.1, 0.9, 0.5};
    double[] next = {0.7, 1e-20, 0.5};
    double[] direction = {0.3, 0, -0.2};
    Region region =
        NONE.withScale(0.5)
            .withShift(0.2)
            .withDirections(direction)
            .withRadii(new double[] {0, 0.1, 0})
            .withClip(0.05, 0.95)
            .between(sample, next);
    assertEquals(List.of("between", "scale", "shift", "along_0"), region.parameters());
    Evaluator prefix = new Evaluator(region.prefix.graph());
    for (int trial = 0; trial < 200; trial++) {
      double[] t = {random.nextDouble(), within(0.5), within(0.2), within(1), within(0.1)};
      double[] input = prefix.evaluate(t);
      for (int i = 0; i < 3; i++) {
        double base = sample[i] + t[0] * (next[i] - sample[i]);
        double moved = base * (1 + t[1]) + t[2] + t[3] * direction[i] + (i == 1 ? t[4] : 0);
        double expected = Math.max(0.05, Math.min(0.95, moved));
        assertEquals(expected, input[i], 1e-15);
        assertTrue(region.lower(0)[i] <= expected && expected <= region.upper(0)[i]);
      }
    }
  }

  @Test
  void aBoundHoldsAllAlongAndItsCounterexampleGivesItsParameters() {
    for (String name : List.of("mlp_relu_fp16w", "mlp_tanh_fp16w", "cnn_fp16w")) {
      NetworkPair pair = Testdata.pair(name);
      double[] sample = random.doubles(64).map(value -> (float) value).toArray();
      Region region = NONE.withShift(0.2).withScale(0.1).withClip(0.1, 0.9).around(sample);
      Result result = pair.bound(region, Norm.LINF, 0.1, OPTIONS);
      assertEquals(Verdict.EQUIVALENT, result.verdict(), name);
      Evaluator first = new Evaluator(Testdata.network(name, "first").graph);
      Evaluator second = new Evaluator(Testdata.network(name, "second").graph);
      for (int trial = 0; trial < 200; trial++) {
        double[] input = moved(sample, 1 + within(0.1), within(0.2));
        assertTrue(
            distance(first.evaluate(input), second.evaluate(input))
                <= result.bound().orElseThrow());
      }

      double epsilon = 0.9 * result.found().orElseThrow();
      Witness witness =
          pair.verify(region, Property.epsilon(epsilon), OPTIONS).counterexample().orElseThrow();
      Map<String, Double> parameters = witness.parameters();
      double[] input = witness.input();
      assertArrayEquals(
          moved(sample, parameters.get("scale"), parameters.get("shift")), input, 1e-7);
      for (double value : input) {
        assertTrue((float) value == value && value >= 0.1 && value <= 0.9);
      }
      assertArrayEquals(first.evaluate(input), witness.first(), 1e-12);
      assertTrue(distance(witness.first(), witness.second()) > epsilon);

      List<Difference> layers = pair.layerDifferences(region, input);
      Difference output = layers.get(layers.size() - 1);
      assertEquals(distance(witness.first(), witness.second()), output.found().orElseThrow(), 1e-9);
      assertTrue(output.bound().orElseThrow() >= epsilon);
    }
  }

  private static double[] moved(double[] sample, double scale, double shift) {
    double[] input = new double[sample.length];
    for (int i = 0; i < input.length; i++) {
      input[i] = Math.max(0.1, Math.min(0.9, sample[i] * scale + shift));
    }
    return input;
  }

  private static double distance(double[] first, double[] second) {
    double largest = 0;
    for (int j = 0; j < first.length; j++) {
      largest = Math.max(largest, Math.abs(first[j] - second[j]));
    }
    return largest;
  }

  private double within(double size) {
    return size * (2 * random.nextDouble() - 1);
  }
}
