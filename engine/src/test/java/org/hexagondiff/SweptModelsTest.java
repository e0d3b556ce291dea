package org.hexagondiff;

import static org.hexagondiff.onnx.Sketch.INT8;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.shaped;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.eval.InputGrid;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Tracker;
import org.hexagondiff.search.sweep.SweepPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sweep on ONNX models that compute something before their first quantiser. */
class SweptModelsTest {
  private static final Options OPTIONS = Options.defaults().withThreads(1).withMaxSubproblems(400);
  private static final int[] IMAGE = {1, 2, 2, 2};

  private static final List<UnaryOperator<Sketch>> LEADS =
      List.of(
          lead -> lead.then("Div", 0.3),
          lead -> lead.then("Sub", 0.4).then("Div", shaped(floats(0.229f, -0.224f), 2, 1, 1)),
          lead ->
              lead.then("Div", 0.7).then("Transpose", list("perm", 0, 3, 1, 2)).then("Add", 0.1),
          lead -> lead.then("Div", 0.7).then("Relu").then("Div", -0.3),
          lead -> lead.then("Div", 0.7).then("Conv", weights(2, 2, 1, 1), weights(2)).then("Relu"));

  private final Random random = new Random(6);

  @TempDir Path folder;

  private Network network(UnaryOperator<Sketch> lead, boolean quantised) {
    Sketch sketch = rounded(lead.apply(new Sketch(13, IMAGE)), quantised).then("Flatten");
    rounded(sketch.then("MatMul", weights(8, 6)).then("Relu"), quantised);
    return Network.load(sketch.then("MatMul", weights(6, 3)).save(folder));
  }

  private static Sketch rounded(Sketch sketch, boolean quantised) {
    Object zero = Sketch.filled(INT8, -3);
    return quantised
        ? sketch.then("QuantizeLinear", 0.02, zero).then("DequantizeLinear", 0.02, zero)
        : sketch;
  }

  private static SweepPlan plan(Network first, Network second, Region region) {
    Prefix prefix = region.prefix;
    Case sought = new Case(region.boxes.get(0), new Violation.Distance(Violation.Metric.LINF, 0));
    return SweepPlan.of(
        prefix.before(first.graph), prefix.before(second.graph), sought, () -> false);
  }

  /** The largest excess over the relative tolerance at evenly spaced parameters. */
  private static double sampled(Network first, Network second, Region region, double rtol) {
    Evaluator x = new Evaluator(region.prefix.before(first.graph));
    Evaluator y = new Evaluator(region.prefix.before(second.graph));
    double largest = 0;
    for (int k = -2000; k <= 2000; k++) {
      double[] t = {region.boxes.get(0).upper()[0] * k / 2000};
      double[] xs = x.evaluate(t);
      double[] ys = y.evaluate(t);
      for (int j = 0; j < xs.length; j++) {
        largest = Math.max(largest, Math.abs(ys[j] - xs[j]) - rtol * Math.abs(xs[j]));
      }
    }
    return largest;
  }

  @Test
  void divisionsAndFloatLayersAreSweptWithAnyTolerance() {
    for (UnaryOperator<Sketch> lead : LEADS) {
      Network exact = network(lead, false);
      Network quantised = network(lead, true);
      Region region = Neighbourhood.none().withShift(0.0625).around(random.doubles(8).toArray());
      assertNotNull(plan(exact, quantised, region));
      for (double rtol : new double[] {0, 0.002}) {
        Network first = rtol == 0 ? exact : quantised;
        Network second = rtol == 0 ? quantised : exact;
        NetworkPair pair = NetworkPair.prepare(first, second);
        double seen = sampled(first, second, region, rtol);
        Property tight = new Property.Epsilon(0.99 * seen, Norm.LINF, rtol);
        Witness known = pair.verify(region, tight, OPTIONS).counterexample().orElseThrow();
        Tracker tracker = new Tracker(new double[] {known.parameters().get("shift")});
        Options tracked = OPTIONS.withAttack(false).observed(tracker);
        assertNotEquals(Verdict.EQUIVALENT, pair.verify(region, tight, tracked).verdict());
        assertTrue(tracker.followed() > 0);
        Property loose = new Property.Epsilon(1.1 * seen, Norm.LINF, rtol);
        assertEquals(Verdict.EQUIVALENT, pair.verify(region, loose, OPTIONS).verdict());
      }
    }
  }

  @Test
  void aQuotientIsExactAtATie() {
    // A third of 1.5 is a tie, and rounds down to 0. Just after it, the level is 1.
    Sketch third = new Sketch(13, 1).then("Div", 3);
    Network rounded =
        Network.load(third.then("QuantizeLinear", 1).then("DequantizeLinear", 1).save(folder));
    Network zero = Network.load(new Sketch(13, 1).then("Mul", 0).save(folder));
    NetworkPair pair = NetworkPair.prepare(zero, rounded);
    Property same = Property.epsilon(0.5);
    for (double end : new double[] {1.5, Math.nextUp(1.5)}) {
      Result result = pair.verify(Region.box(new double[1], new double[] {end}), same, OPTIONS);
      assertEquals(end == 1.5, result.verdict() == Verdict.EQUIVALENT, result.toString());
    }
  }

  @Test
  void aProofInFloat32CoversTheLevelsThatRoundingMayChange() {
    // The real quotient is below the tie at 1.5, but by less than a float32 rounding.
    float step = 0.1f;
    double input = Math.nextDown(1.5 * step);
    Network rounded =
        Network.load(
            new Sketch(13, 1)
                .then("QuantizeLinear", step)
                .then("DequantizeLinear", step)
                .save(folder),
            LoadOptions.defaults().withRuntime(InferenceRuntime.STANDARD));
    Network zero = Network.load(new Sketch(13, 1).then("Mul", 0).save(folder));
    NetworkPair pair = NetworkPair.prepare(zero, rounded);
    Region region = Region.box(new double[1], new double[] {input});
    Property oneStep = Property.epsilon(0.11);
    assertEquals(Verdict.EQUIVALENT, pair.verify(region, oneStep, OPTIONS).verdict());
    assertNotEquals(
        Verdict.EQUIVALENT,
        pair.verify(region, oneStep, OPTIONS.withArithmetic(Arithmetic.FLOAT32)).verdict());
  }

  @Test
  void aLargeImageIsSweptAndHasCells() {
    Sketch sketch = rounded(new Sketch(13, 1, 1, 256, 256).then("Div", 3), true);
    Network network = Network.load(sketch.then("GlobalAveragePool").save(folder));
    double[] sample = new double[network.inputSize()];
    Arrays.fill(sample, 0.5);
    Region region = Neighbourhood.none().withScale(0.1).around(sample);
    Network mean =
        Network.load(new Sketch(13, 1, 1, 256, 256).then("GlobalAveragePool").save(folder));
    assertNotNull(plan(mean, network, region));
    assertEquals(0.06, new InputGrid(network.graph).width(77), 1e-8);
  }
}
