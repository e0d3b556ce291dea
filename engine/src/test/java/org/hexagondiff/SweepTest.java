package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Scaling;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Attack;
import org.hexagondiff.search.attack.Findings;
import org.junit.jupiter.api.Test;

/** Quantised networks: the sweep along one parameter, and the attack on a box. */
class SweepTest {
  private static final Options OPTIONS = Options.defaults().withThreads(1).withMaxSubproblems(3000);
  private static final Neighbourhood NONE = Neighbourhood.none();

  private final Random random = new Random(5);
  private final Map<String, Graph> graphs = new HashMap<>();

  /** The first input less the second, each rounded first unless the step is 0. */
  private static Network subtracting(double step) {
    GraphBuilder graph = new GraphBuilder(2);
    int read = step == 0 ? 0 : graph.add("round", new Layer.Quantize(0, new double[] {step, step}));
    int out = graph.dense("subtract", read, new double[] {1, -1}, new double[1]);
    return Networks.of(graph.build(out));
  }

  @Test
  void aDifferenceAtOneTieAloneIsFound() {
    NetworkPair pair = NetworkPair.prepare(subtracting(0), subtracting(1));
    double[] sample = {0.125, 1.125};
    Property close = Property.epsilon(0.01);
    // Both reach a tie at 0.375, where one rounds down to 0 and the other up to 2.
    for (double shift : new double[] {0.375, 0.41}) {
      Result result = pair.verify(NONE.withShift(shift).around(sample), close, OPTIONS);
      assertEquals(0.375, result.counterexample().orElseThrow().parameters().get("shift"));
    }
    Region shorter = NONE.withShift(Math.nextDown(0.375)).around(sample);
    assertEquals(Verdict.EQUIVALENT, pair.verify(shorter, close, OPTIONS).verdict());
  }

  @Test
  void tiesThatRoundTheSameWayAddNothing() {
    NetworkPair pair = NetworkPair.prepare(subtracting(0), subtracting(1));
    Region region = NONE.withShift(20).around(new double[] {0.1f, 0.1f + 2.0});
    assertEquals(
        Verdict.EQUIVALENT, pair.verify(region, Property.epsilon(1e-9), OPTIONS).verdict());
  }

  @Test
  void aTieAtAFractionThatNoDoubleHoldsIsStillCovered() {
    // At a third of the way the inputs are 0.5 and 1.5.
    NetworkPair pair = NetworkPair.prepare(subtracting(0), subtracting(1));
    Region region = NONE.between(new double[] {0.25, 1.25}, new double[] {1, 2});
    Result result = pair.verify(region, Property.epsilon(0.5), OPTIONS);
    assertNotEquals(Verdict.EQUIVALENT, result.verdict());
    assertEquals(1, result.bound().orElseThrow(), 1e-9);
  }

  @Test
  void aClipAtADecimalThatIsATieIsCovered() {
    // Ten times 0.3 rounds up to 4, but ten times the double just below it rounds down to 2.
    for (int sign : new int[] {1, -1}) {
      NetworkPair pair = NetworkPair.prepare(catchingUp(sign, 0), catchingUp(sign, 1));
      for (double limit : new double[] {0.3, 0.29}) {
        Region region =
            NONE.withShift(0.15)
                .withClip(Math.min(sign * limit, sign), Math.max(sign * limit, sign))
                .around(new double[] {sign * 0.35, sign * 0.57});
        Result result = pair.verify(region, Property.epsilon(0.5), OPTIONS);
        assertEquals(limit == 0.29, result.verdict() == Verdict.EQUIVALENT, sign + " " + limit);
      }
    }
  }

  /** Zero, unless ten times the first input rounds to the same even number as the second. */
  private static Network catchingUp(int sign, double weight) {
    GraphBuilder graph = new GraphBuilder(2);
    int scaled = new Scaling(graph, "scale").affine(0, new double[] {10 * sign}, new double[1], "");
    int read = graph.add("round", new Layer.Quantize(scaled, new double[] {2, 2}));
    int lead = graph.dense("lead", read, new double[] {weight, -weight}, new double[] {weight});
    return Networks.of(graph.build(graph.activate("relu", lead, Rectifier.RELU)));
  }

  @Test
  void aSweepThatIsCutShortSaysHowFarItGot() {
    NetworkPair pair = NetworkPair.prepare(subtracting(0), subtracting(1));
    Region region = NONE.withShift(80).around(new double[] {0.1f, 0.1f + 2.0});
    Result result = pair.verify(region, Property.epsilon(0.01), OPTIONS.withMaxSubproblems(9));
    Outlook outlook = result.outlook().orElseThrow();
    assertTrue(outlook.moreTimeHelps());
    assertEquals(0.5, outlook.provedShare().orElseThrow(), 0.1);
  }

  @Test
  void twoQuantisedNetworksAreComparedExactly() {
    NetworkPair pair = NetworkPair.prepare(subtracting(0.5), subtracting(0.25));
    Result result =
        pair.bound(NONE.withShift(3).around(new double[] {0.1, 0.7}), Norm.LINF, 0, OPTIONS);
    assertEquals(Verdict.EQUIVALENT, result.verdict());
    assertEquals(0.5, result.bound().orElseThrow());
    assertEquals(0.5, result.found().orElseThrow());
  }

  @Test
  void boundsAreTightAndHoldAllAlong() {
    for (String name : List.of("mlp_qdq_tensor", "cnn_qdq_channel")) {
      NetworkPair pair = Testdata.pair(name);
      double[] sample = image();
      List<Region> regions =
          List.of(
              NONE.withScale(0.03).around(sample),
              NONE.withShift(0.03).withClip(0.1, 0.9).around(clamped(sample)),
              NONE.withDirections(random.doubles(64, -0.01, 0.01).toArray()).around(sample));
      for (int k = 0; k < regions.size(); k++) {
        Region region = regions.get(k);
        Norm norm = Norm.values()[k];
        Result result = pair.bound(region, norm, 0.05, OPTIONS.withThreads(1 + k % 2));
        double bound = result.bound().orElseThrow();
        assertTrue(bound <= 1.2 * result.found().orElseThrow(), name + " " + result);
        for (int trial = 0; trial < 100; trial++) {
          double[] t = {region.boxes.get(0).upper()[0] * (2 * random.nextDouble() - 1)};
          double[] x = output(name, "first", region, t);
          double[] y = output(name, "second", region, t);
          double distance = 0;
          for (int j = 0; j < x.length; j++) {
            double apart = Math.abs(x[j] - y[j]);
            assertTrue(apart <= result.outputs().get(j).bound().orElseThrow());
            distance =
                switch (norm) {
                  case LINF -> Math.max(distance, apart);
                  case L2 -> Math.hypot(distance, apart);
                  case L1 -> distance + apart;
                };
          }
          assertTrue(distance <= bound);
        }
      }
    }
  }

  @Test
  void onABoxTheAttackOutdoesRandomInputs() {
    String name = "cnn_qdq_channel";
    Graph first = Testdata.graph(name, "first");
    Graph second = Testdata.graph(name, "second");
    Box box = Testdata.region(name, "box").boxes.get(0);
    Evaluator x = new Evaluator(first);
    Evaluator y = new Evaluator(second);
    double sampled = 0;
    double[] input = new double[box.size()];
    for (int trial = 0; trial < 8000; trial++) {
      Arrays.setAll(
          input, i -> box.lower()[i] + random.nextDouble() * (box.upper()[i] - box.lower()[i]));
      double[] xs = x.evaluate(input);
      double[] ys = y.evaluate(input);
      for (int j = 0; j < xs.length; j++) {
        sampled = Math.max(sampled, Math.abs(xs[j] - ys[j]));
      }
    }
    Attack attack = new Attack(first, second);
    Findings findings = new Findings(first.outputSize());
    Violation violation = new Violation.Distance(Violation.Metric.LINF, 1.2 * sampled);
    attack.begin(new Case(box, violation), findings, 0, () -> false);
    attack.search(4000);
    attack.settle();
    assertNotNull(findings.counterexample());
  }

  @Test
  void topOneIsDecidedAlongSegments() {
    NetworkPair pair = Testdata.pair("mlp_qdq_tensor");
    Samples digits = Testdata.samples("mlp_qdq_tensor");
    Result across =
        pair.verify(NONE.between(digits.get(0), digits.get(1)), Property.top1(), OPTIONS);
    assertEquals(Verdict.DIFFERENT, across.verdict());
    Result confident =
        pair.verify(NONE.between(digits.get(0), digits.get(1)), Property.top1(0.7), OPTIONS);
    assertEquals(Verdict.EQUIVALENT, confident.verdict());
  }

  private double[] output(String name, String which, Region region, double[] point) {
    Graph graph =
        region.prefix.before(
            graphs.computeIfAbsent(name + which, key -> Testdata.network(name, which).graph));
    return new Evaluator(graph).enclose(Enclosure.exactly(point))[graph.output()].values();
  }

  private double[] image() {
    return random.doubles(64).map(value -> (float) value).toArray();
  }

  private static double[] clamped(double[] sample) {
    return Arrays.stream(sample).map(value -> Math.max(0.1, Math.min(0.9, value))).toArray();
  }
}
