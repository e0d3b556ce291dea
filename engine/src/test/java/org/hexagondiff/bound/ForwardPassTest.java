package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.Screening.Rest;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Node;
import org.hexagondiff.query.Box;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The forward pass, forced on small pairs, keeps every value of the region within its bounds. */
class ForwardPassTest {
  private static final int PAIRS = Integer.getInteger("pairs", 60);
  private static final long ROOMY = 1 << 24;
  private static final double DRIFT = 1e-3;

  /** The last two have no room for their larger tensors, and start afresh after each. */
  static final List<Plan.Forced> WAYS =
      List.of(
          new Plan.Forced(ROOMY, Rest.NONE),
          new Plan.Forced(ROOMY, Rest.LOOSE),
          new Plan.Forced(ROOMY, Rest.UNSTABLE),
          new Plan.Forced(20_000, Rest.NONE),
          new Plan.Forced(5_000, Rest.UNSCREENED));

  @ParameterizedTest
  @EnumSource(Family.class)
  void atTheRoot(Family family) {
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      Box box = random.box();
      for (Plan.Forced way : WAYS) {
        Differences rows = new Differences(random.first(), random.second(), seed % 7 == 0, way);
        assertEquals(Pass.LINEARIZED, rows.workspace.root(box.lower(), box.upper()));
        SplittableRandom points = new SplittableRandom(seed);
        for (int k = 0; k < 10; k++) {
          assertNull(
              Exclusions.first(rows.workspace, values(rows, random.sample(points))),
              "seed " + seed);
        }
      }
    }
  }

  /** A tensor may outgrow its room at any of its runs, the last one too. */
  @Test
  void inEveryAmountOfRoom() {
    RandomPair random = RandomPair.of(39, Family.RECURRENT);
    for (long bytes = 0; bytes < 12_000; bytes += 100) {
      Plan.Forced way = new Plan.Forced(bytes, Rest.NONE);
      Differences rows = new Differences(random.first(), random.second(), false, way);
      rows.workspace.root(random.box().lower(), random.box().upper());
      assertNull(
          Exclusions.first(rows.workspace, values(rows, random.box().lower())), bytes + " bytes");
    }
  }

  /** The box shrinks to nearly nothing, so that its inputs end as remainders. */
  @ParameterizedTest
  @EnumSource(Family.class)
  void inEverySubproblemAroundAnInput(Family family) {
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      Plan.Forced way = WAYS.get((int) seed % WAYS.size());
      Differences rows = new Differences(random.first(), random.second(), false, way);
      SplittableRandom choices = new SplittableRandom(seed);
      double[] point = random.sample(choices);
      double[][] values = values(rows, point);
      double[] lower = random.box().lower().clone();
      double[] upper = random.box().upper().clone();
      rows.workspace.root(lower, upper);
      Snapshot snapshot = null;
      Split splits = null;
      for (int depth = 0; depth < 12; depth++) {
        rows.optimised(splits, 1);
        snapshot = rows.workspace.snapshot(snapshot);
        List<Split> sides = rows.workspace.objectives.splitChoice(0).after(splits);
        if (!sides.isEmpty() && choices.nextInt(3) == 0) {
          splits = sides.get(Exclusions.holds(rows.plan, sides.get(0), values) ? 0 : 1);
        }
        for (int i = 0; i < point.length; i++) {
          lower[i] = point[i] - (point[i] - lower[i]) / (2 + depth * depth / 4);
          upper[i] = point[i] + (upper[i] - point[i]) / (2 + depth * depth / 4);
        }
        String where = "seed " + seed + " at depth " + depth;
        assertEquals(
            Pass.LINEARIZED, rows.workspace.child(lower, upper, snapshot, splits, 0), where);
        assertNull(Exclusions.first(rows.workspace, values), where);
      }
    }
  }

  /** A runtime's weights are off by all of their drift, which no remainder could absorb by luck. */
  @ParameterizedTest
  @EnumSource(names = {"RECTIFIERS", "SMOOTH"})
  void inFloat32WhereWeightsDrift(Family family) {
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      Differences rows =
          new Differences(drifting(random.first()), drifting(random.second()), true, WAYS.get(0));
      SplittableRandom choices = new SplittableRandom(seed);
      double[] point = random.sample(choices);
      assertEquals(Pass.LINEARIZED, rows.workspace.root(point, point));
      List<Node> runtime = rows.pair.nodes().stream().map(node -> drifted(node, choices)).toList();
      assertNull(Exclusions.first(rows.workspace, values(runtime, point)), "seed " + seed);
    }
  }

  private static Graph drifting(Graph graph) {
    List<Node> nodes =
        graph.nodes().stream()
            .map(n -> new Node(n.name(), n.layer(), n.derivation(), n.shape(), n.stored(), DRIFT))
            .toList();
    return new Graph(nodes, graph.output(), graph.logits());
  }

  private static Node drifted(Node node, SplittableRandom signs) {
    if (!(node.layer() instanceof Layer.Dense dense)) {
      return node;
    }
    double[] weights =
        Arrays.stream(dense.weights())
            .map(w -> w + w * (signs.nextBoolean() ? DRIFT : -DRIFT))
            .toArray();
    return new Node(node.name(), new Layer.Dense(dense.input(), weights, dense.bias()));
  }

  @Test
  void aSmallHeapGivesTheSameRoomOnAnyMachine() {
    assertEquals(400_000_000, Limits.forwardBytes(2_000_000_000, 2));
    assertEquals(400_000_000, Limits.forwardBytes(2_000_000_000, 64));
    assertEquals(1L << 30, Limits.forwardBytes(128L << 30, 64));
  }

  @Test
  void itIsNearlyAsTightAsRows() {
    double logRatio = 0;
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, Family.RECTIFIERS);
      logRatio += Math.log(width(random, WAYS.get(0)) / width(random, null));
    }
    assertTrue(Math.exp(logRatio / PAIRS) < 1.1, "ratio " + Math.exp(logRatio / PAIRS));
  }

  private static double width(RandomPair random, Plan.Forced way) {
    Differences rows = new Differences(random.first(), random.second(), false, way);
    rows.workspace.root(random.box().lower(), random.box().upper());
    return Arrays.stream(rows.cheap()).sum();
  }

  static double[][] values(Differences rows, double[] point) {
    return values(rows.pair.nodes(), point);
  }

  private static double[][] values(List<Node> nodes, double[] point) {
    Evaluator evaluator = new Evaluator(new Graph(nodes, 0, 0));
    evaluator.evaluate(point);
    double[][] values = new double[nodes.size()][];
    Arrays.setAll(values, evaluator::values);
    return values;
  }
}
