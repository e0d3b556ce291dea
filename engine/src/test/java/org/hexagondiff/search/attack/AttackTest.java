package org.hexagondiff.search.attack;

import static org.hexagondiff.query.Formula.Source.FIRST;
import static org.hexagondiff.query.Formula.Source.INPUT;
import static org.hexagondiff.query.Formula.Source.SECOND;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Violation;
import org.hexagondiff.query.Violation.Metric;
import org.junit.jupiter.api.Test;

class AttackTest {
  private static final Violation MEASURE = apart(Double.POSITIVE_INFINITY);
  private static final Violation TOP_ONE = new Violation.TopOne(0);
  private static final Graph ZERO = Graphs.affine(new double[1], 0);
  private static final Graph IDENTITY = Graphs.affine(new double[1], 1);

  @Test
  void reachesTheMaximumOfEachOutputAndEachMetric() {
    int inputs = 300;
    double[] weights = Graphs.floats(new SplittableRandom(1), 2 * inputs, 1);
    Graph first = Graphs.affine(new double[2], new double[2 * inputs]);
    Graph second = Graphs.affine(new double[2], weights);
    Box box = Graphs.cube(inputs, -1, 1);
    double[] most = {reach(weights, 1, 0), reach(weights, 0, 1)};

    Findings linf = run(first, second, box, MEASURE, 60);
    assertArrayEquals(most, new double[] {linf.found(0), linf.found(1)}, 1e-9);
    assertEquals(Math.max(most[0], most[1]), linf.found(), 1e-9);
    assertNull(linf.counterexample());

    double l1 = Math.max(reach(weights, 1, 1), reach(weights, 1, -1));
    double l2 =
        IntStream.range(0, 2000)
            .mapToDouble(k -> reach(weights, Math.cos(k * 0.0016), Math.sin(k * 0.0016)))
            .max()
            .orElseThrow();
    for (Metric metric : List.of(Metric.L1, Metric.L2)) {
      double maximum = metric == Metric.L1 ? l1 : l2;
      Findings below =
          run(first, second, box, new Violation.Distance(metric, 0.999 * maximum), 500);
      Findings above =
          run(first, second, box, new Violation.Distance(metric, 1.001 * maximum), 500);
      assertNotNull(below.counterexample());
      assertNull(above.counterexample());
      assertEquals(maximum, above.found(), 1e-3 * maximum);
    }
  }

  @Test
  void climbsToAPeakInsideTheBox() {
    double[] peak = Graphs.floats(new SplittableRandom(2), 20, 0.9);
    double[] down = new double[20];
    Arrays.fill(down, -1);
    int[] starts = IntStream.rangeClosed(0, 20).toArray();
    Graph tent =
        Graphs.of(
            20,
            new Layer.Sparse(0, starts, Arrays.copyOf(starts, 20), down, peak),
            new Layer.Nonlinear(1, 20, Rectifier.ABS),
            new Layer.Dense(2, down, new double[] {50}));
    Graph flat = Graphs.affine(new double[1], new double[20]);
    Sample found = counterexample(flat, tent, Graphs.cube(20, -1, 1), apart(49.99), 2000);
    assertArrayEquals(peak, found.input(), 0.01);
  }

  @Test
  void findsTheSliverBetweenTwoDecisionBoundaries() {
    for (int seed = 0; seed < 10; seed++) {
      int inputs = seed % 2 == 0 ? 5 : 100;
      Graph first = Graphs.relu(seed, 0, inputs, 30, 30, 6);
      Graph second = Graphs.relu(seed, 1e-5, inputs, 30, 30, 6);
      double[] input =
          counterexample(first, second, Graphs.cube(inputs, -1, 1), TOP_ONE, 500).input();
      assertNotEquals(
          argmax(RationalGraph.output(first, input)), argmax(RationalGraph.output(second, input)));
      for (double value : input) {
        assertTrue(Math.abs(value) <= 1 && value == (float) value);
      }
    }
  }

  @Test
  void theLowestIndexWinsATie() {
    Graph tied = Graphs.affine(new double[2], 1, 1);
    Box box = Graphs.cube(1, 1, 2);
    assertNull(run(tied, Graphs.affine(new double[2], 2, 1), box, TOP_ONE, 200).counterexample());
    assertNotNull(counterexample(tied, Graphs.affine(new double[2], 1, 2), box, TOP_ONE, 200));
    assertNotNull(counterexample(Graphs.affine(new double[2], 1, 2), tied, box, TOP_ONE, 200));
  }

  @Test
  void confidenceIsTheExactSoftmaxAndNotTheLead() {
    // The second picks class 0 only from x = 3 on, where the first gives it 0.9094 with a lead of
    // 3.
    Graph first = Graphs.affine(new double[3], 1, 0, 0);
    Graph second = Graphs.affine(new double[] {-3, 0, 0}, 1, 0, 0);
    Box box = Graphs.cube(1, -5, 20);
    double x = counterexample(first, second, box, new Violation.TopOne(0.909), 500).input()[0];
    assertTrue(x < 3 && Math.exp(x) / (Math.exp(x) + 2) >= 0.909);
    assertNull(run(first, second, box, new Violation.TopOne(0.91), 500).counterexample());
  }

  @Test
  void topOneReadsTheLogitsAndReportsTheOutputs() {
    Layer flatten = new Layer.Dense(1, new double[4], new double[] {0.5, 0.5});
    Graph rising = Graphs.of(1, new Layer.Dense(0, new double[] {0, 1}, new double[2]), flatten);
    Graph falling = Graphs.of(1, new Layer.Dense(0, new double[] {1, 0}, new double[2]), flatten);
    Graph first = new Graph(rising.nodes(), 2, 1);
    Graph second = new Graph(falling.nodes(), 2, 1);
    Sample sample = counterexample(first, second, Graphs.cube(1, 1, 2), TOP_ONE, 10);
    assertArrayEquals(new double[] {0.5, 0.5}, sample.first());
  }

  @Test
  void satisfiesAThinConjunctionInsideAlternatives() {
    Formula band = new Formula.All(List.of(above(FIRST, "0.7001"), below(SECOND, "0.7002")));
    Formula formula =
        new Formula.All(
            List.of(
                new Formula.Any(List.of(above(FIRST, "1.0001"), band, below(FIRST, "-0.5"))),
                new Formula.Any(List.of(above(INPUT, "0"), above(INPUT, "5")))));
    Violation violation = new Violation.Satisfies(formula);
    double x = counterexample(IDENTITY, IDENTITY, Graphs.cube(1, -1, 1), violation, 100).input()[0];
    assertTrue(x > 0.7001 && x < 0.7002);
  }

  @Test
  void formulasAreJudgedAsWritten() {
    assertTrue(satisfiable(atom(FIRST, 1, "-1", false)));
    assertFalse(satisfiable(atom(FIRST, 1, "-1", true)));
    assertFalse(satisfiable(atom(FIRST, 1, "-1.00000000000000000000001", false)));
    assertTrue(satisfiable(new Formula.All(List.of())));
    assertFalse(satisfiable(new Formula.Any(List.of())));
  }

  @Test
  void theEnginesOwnRoundingIsNoCounterexample() {
    // Both are the identity, but in doubles the first loses x beside 1e20.
    Layer spread = new Layer.Dense(0, new double[] {1}, new double[] {1e20});
    Graph first = Graphs.of(1, spread, new Layer.Dense(1, new double[] {1}, new double[] {-1e20}));
    Findings findings = run(first, IDENTITY, Graphs.cube(1, 1, 2), apart(0.5), 300);
    assertNull(findings.counterexample());
  }

  @Test
  void aDifferenceOfExactlyEpsilonIsNoCounterexample() {
    Box box = Graphs.cube(1, 0, 0.5);
    assertNull(run(ZERO, IDENTITY, box, apart(0.5), 100).counterexample());
    assertNotNull(run(ZERO, IDENTITY, box, apart(Math.nextDown(0.5)), 100).counterexample());
  }

  @Test
  void aViolationThatFloat32HidesWaitsForSettle() {
    Graph first = Graphs.affine(new double[] {1}, 0);
    Graph second = Graphs.affine(new double[] {1}, 1e-10);
    Findings findings = new Findings(1);
    Attack attack = new Attack(first, second);
    attack.begin(new Case(Graphs.cube(1, 0, 1), apart(1e-11)), findings, 1, () -> false);
    attack.search(200);
    assertNull(findings.counterexample());
    attack.settle();
    assertEquals(1, Objects.requireNonNull(findings.counterexample()).input()[0]);
  }

  @Test
  void inputsAreFloat32WhereverTheIntervalHoldsOne() {
    assertEquals(
        Math.nextDown(0.1f),
        counterexample(ZERO, IDENTITY, Graphs.cube(1, 0, 0.1), apart(0), 9).input()[0]);
    assertEquals(
        0.1, counterexample(ZERO, IDENTITY, Graphs.cube(1, 0.1, 0.1), apart(0), 9).input()[0]);
  }

  @Test
  void anIntervalWithNoDoubleIsJudgedAtItsRealPoint() {
    double[] under = {Math.nextDown(0.1)};
    double[] over = {0.1};
    Box tenth = new Box(under, over, over, under);
    assertNotNull(run(ZERO, IDENTITY, tenth, apart(0.09), 9).counterexample());
    Violation aboveATenth = new Violation.Satisfies(above(FIRST, "0.100000000000000001"));
    assertNull(run(IDENTITY, IDENTITY, tenth, aboveATenth, 9).counterexample());
    assertNull(run(ZERO, IDENTITY, tenth, apart(under[0]), 9).counterexample());
  }

  @Test
  void anOverflowIsNeitherFoundNorReported() {
    Graph half = Graphs.of(1, new Layer.Half(0, 1));
    Findings findings = run(IDENTITY, half, Graphs.cube(1, 7e4, 8e4), apart(1), 100);
    assertNull(findings.counterexample());
    assertNull(findings.worst());
    assertEquals(Double.NaN, findings.found(0));
  }

  @Test
  void aProbeIsMovedIntoTheBoxAndFollowedUp() {
    Findings findings = new Findings(1);
    Attack attack = new Attack(ZERO, IDENTITY);
    attack.begin(new Case(Graphs.cube(1, -1, 2), apart(1.5)), findings, 1, () -> false);
    assertEquals(Double.NaN, findings.found());
    attack.probe(new double[] {-7});
    assertEquals(1, findings.found());
    attack.probe(new double[] {1.6});
    assertEquals(2, Objects.requireNonNull(findings.counterexample()).input()[0]);
  }

  @Test
  void aSeedRepeatsWhateverCameBeforeAndHoweverTheWorkIsCut() {
    Graph first = Graphs.relu(3, 0, 8, 20, 20, 3);
    Graph second = Graphs.relu(3, 0.01, 8, 20, 20, 3);
    Case measure = new Case(Graphs.cube(8, -1, 1), MEASURE);
    Attack attack = new Attack(first, second);
    double[][] worst = new double[2][];
    for (int round = 0; round < 2; round++) {
      Findings findings = new Findings(3);
      AtomicInteger polls = new AtomicInteger();
      attack.begin(measure, findings, 5, () -> polls.incrementAndGet() > 500);
      while (polls.get() <= 500) {
        attack.search(round == 0 ? 1 : Long.MAX_VALUE);
      }
      worst[round] = Objects.requireNonNull(findings.worst()).input();
      attack.begin(new Case(Graphs.cube(8, 0, 3), TOP_ONE), new Findings(3), 6, () -> false);
      attack.search(33);
    }
    assertArrayEquals(worst[0], worst[1]);
  }

  @Test
  void threadsShareTheirFindings() {
    Findings findings = new Findings(2);
    IntStream.rangeClosed(1, 5000)
        .parallel()
        .forEach(
            k ->
                findings.record(k, 0, new double[] {k}, new double[2], new double[] {-k, 1.0 / k}));
    assertEquals(5000, findings.found());
    assertEquals(5000, findings.found(0));
    assertEquals(1, findings.found(1));
    assertEquals(5000, Objects.requireNonNull(findings.worst()).input()[0]);
  }

  private static Findings run(Graph first, Graph second, Box box, Violation violation, int effort) {
    Findings findings = new Findings(first.outputSize());
    Attack attack = new Attack(first, second);
    attack.begin(new Case(box, violation), findings, 1, () -> false);
    attack.search(effort);
    attack.settle();
    return findings;
  }

  private static Sample counterexample(
      Graph first, Graph second, Box box, Violation violation, int effort) {
    return Objects.requireNonNull(
        run(first, second, box, violation, effort).counterexample(), "no counterexample");
  }

  private static boolean satisfiable(Formula formula) {
    Violation violation = new Violation.Satisfies(formula);
    return run(IDENTITY, ZERO, Graphs.cube(1, 0, 1), violation, 50).counterexample() != null;
  }

  private static Violation apart(double epsilon) {
    return new Violation.Distance(Metric.LINF, epsilon);
  }

  private static Formula above(Formula.Source source, String limit) {
    return atom(source, 1, new BigDecimal(limit).negate().toString(), true);
  }

  private static Formula below(Formula.Source source, String limit) {
    return atom(source, -1, limit, true);
  }

  private static Formula atom(Formula.Source source, int sign, String constant, boolean strict) {
    Formula.Term term = new Formula.Term(source, 0, BigDecimal.valueOf(sign));
    return new Formula.Atom(List.of(term), new BigDecimal(constant), strict);
  }

  /** The maximum over the unit cube of a mix of two linear outputs. */
  private static double reach(double[] weights, double a, double b) {
    double sum = 0;
    for (int i = 0; i < weights.length; i += 2) {
      sum += Math.abs(a * weights[i] + b * weights[i + 1]);
    }
    return sum;
  }

  private static int argmax(BigDecimal[] values) {
    return Arrays.asList(values)
        .indexOf(Arrays.stream(values).max(BigDecimal::compareTo).orElseThrow());
  }
}
