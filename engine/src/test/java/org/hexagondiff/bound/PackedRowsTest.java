package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.search.attack.RationalGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Behind neurons that are all on, a row attains its bound at a corner of the box. Nothing but the
 * allowance for float32 keeps it true there.
 */
class PackedRowsTest {
  private static final int INPUTS = 3;
  private static final int WIDTH = 4;

  /**
   * @param inner the size of the second layer's weights, and the inverse of the third's
   * @param apart how far neighbouring neurons, whose weights then cancel, are from equal
   */
  private record Shape(double scale, double inner, double apart, double change) {}

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1, 1e-3",
    "1, 1, 1, 1e-9",
    "1, 1, 1, 0.5",
    "1, 1, 1e-2, 1e-3",
    "1, 1, 1e-4, 1e-3",
    "1, 1, 1e-8, 1e-8",
    "1e-12, 1, 1, 1e-3",
    "1e-19, 1, 1, 1e-3",
    "1e-41, 1, 1, 1e-3",
    "1e10, 1e-42, 1, 1e-3",
    "1e10, 1e-20, 1, 1e-3",
    "1e-10, 1e20, 1, 1e-3",
    "1e-30, 1e39, 1, 1e-3",
    "1e10, 1, 1, 1e-3",
    "1e38, 1, 1, 1e-3",
    "1e60, 1, 1, 1e-3"
  })
  void boundsHoldAtEveryCornerInExactArithmetic(
      double scale, double inner, double apart, double change) {
    Shape shape = new Shape(scale, inner, apart, change);
    for (long seed = 0; seed < 6; seed++) {
      Graph first = network(seed, shape, false);
      Graph second = network(seed, shape, true);
      Differences rows = new Differences(first, second, false);
      double[] lower = new SplittableRandom(seed).doubles(INPUTS, -1, -0.1).toArray();
      double[] upper = new SplittableRandom(~seed).doubles(INPUTS, 0.1, 1).toArray();
      assertEquals(Pass.LINEARIZED, rows.workspace.root(lower, upper));
      assertCornersHold(rows, first, second, lower, upper);
      // A halved box takes its ranges from the links, and turns its lower lines.
      Snapshot root = rows.workspace.snapshot(null);
      upper[0] = 0.5 * (lower[0] + upper[0]);
      assertEquals(Pass.LINEARIZED, rows.workspace.child(lower, upper, root, null, 0));
      assertCornersHold(rows, first, second, lower, upper);
    }
  }

  private static void assertCornersHold(
      Differences rows, Graph first, Graph second, double[] lower, double[] upper) {
    double[] bounds = rows.cheap();
    for (int corner = 0; corner < 1 << INPUTS; corner++) {
      double[] point = new double[INPUTS];
      for (int i = 0; i < INPUTS; i++) {
        point[i] = (corner >> i & 1) == 0 ? lower[i] : upper[i];
      }
      assertHexagonsHold(rows, point);
      BigDecimal[] x = RationalGraph.output(first, point);
      BigDecimal[] y = RationalGraph.output(second, point);
      for (int j = 0; j < x.length; j++) {
        assertWithin(-bounds[2 * j + 1], y[j].subtract(x[j]), bounds[2 * j]);
      }
    }
  }

  @Test
  void float32CostsLittleAndGivesWayToDoublesWhereItWouldCostMuch() {
    for (long seed = 0; seed < 6; seed += 2) {
      double usual = excess(seed, new Shape(1, 1, 1, 1e-5));
      assertTrue(usual > 1e-6 && usual < 0x1p-7, "the rows were not packed, or lost " + usual);
    }
    assertEquals(0, excess(0, new Shape(1, 1, 1e-8, 1e-3)), 1e-5);
    assertEquals(0, excess(0, new Shape(1e-30, 1, 1, 1e-3)), 1e-7);
    assertEquals(0, excess(0, new Shape(1e30, 1, 1, 1e-3)), 1e-7);
  }

  /** How far the cheap pass's bound lies above that of the same relaxations in doubles. */
  private static double excess(long seed, Shape shape) {
    Differences rows =
        new Differences(network(seed, shape, false), network(seed, shape, true), false);
    double[] upper = new double[INPUTS];
    Arrays.fill(upper, 0.5);
    rows.workspace.root(new double[INPUTS], upper);
    double cheap = Arrays.stream(rows.cheap()).sum();
    return cheap / Arrays.stream(rows.optimised(null, 1)).sum() - 1;
  }

  /** A kinked pair of few inputs, whose halved boxes turn their lines. */
  static Differences kinkedPair() {
    Shape shape = new Shape(1, 1, 1, 1e-3);
    return new Differences(network(5, shape, false), network(5, shape, true), false);
  }

  /**
   * Even seeds have kinks only in the last activation, and odd ones in all but the first. From seed
   * 2 on the second network has its own normalisation, and from 4 on both have.
   */
  private static Graph network(long seed, Shape shape, boolean changed) {
    SplittableRandom random = new SplittableRandom(seed);
    SplittableRandom changes = new SplittableRandom(~seed);
    GraphBuilder graph = new GraphBuilder(INPUTS);
    boolean normalises = seed >= (changed ? 2 : 4);
    int top =
        normalises
            ? normalise(graph, shape, new SplittableRandom(changed ? seed : -seed))
            : GraphBuilder.INPUT;
    double[] on = new double[INPUTS];
    double[] sizes = {shape.scale, shape.inner, 1 / shape.inner, 1};
    double reach = 1;
    for (int layer = 0; layer < sizes.length; layer++) {
      double[] weights = new double[on.length * WIDTH];
      for (int k = 0; k < weights.length; k++) {
        double own = sizes[layer] * random.nextDouble(-1, 1);
        double like = layer == 0 && k % 2 == 1 ? weights[k - 1] : 0;
        like = layer == 1 && k / WIDTH % 2 == 1 ? -weights[k - WIDTH] : like;
        weights[k] = like == 0 ? own : like + shape.apart * own;
      }
      reach *= sizes[layer] * WIDTH;
      double[] next = new double[WIDTH];
      Arrays.fill(next, layer == 0 || (layer == 1 && seed % 2 == 0) ? 8 * reach : 0);
      double[] bias = next.clone();
      for (int k = 0; k < weights.length; k++) {
        weights[k] *= 1 + (changed ? shape.change * shape.apart * changes.nextDouble(-1, 1) : 0);
        bias[k % WIDTH] -= weights[k] * on[k / WIDTH];
      }
      on = next;
      top = graph.dense("dense", top, weights, bias);
      top = layer + 1 < sizes.length ? graph.activate("relu", top, Rectifier.RELU) : top;
    }
    return graph.build(top);
  }

  private static int normalise(GraphBuilder graph, Shape shape, SplittableRandom random) {
    int[] starts = IntStream.rangeClosed(0, INPUTS).toArray();
    double[] scales = random.doubles(INPUTS, 1 - shape.change, 1 + shape.change).toArray();
    double[] shifts = random.doubles(INPUTS, -shape.change, shape.change).toArray();
    return graph.add(
        "normalise",
        new Layer.Sparse(
            GraphBuilder.INPUT, starts, Arrays.copyOf(starts, INPUTS), scales, shifts));
  }

  private static void assertHexagonsHold(Differences rows, double[] point) {
    for (ActivationBounds bounds : rows.workspace.state.activations) {
      Stage stage = bounds.stage;
      Gbounds g = bounds.gbounds;
      BigDecimal[] x = values(rows, stage.xInput, point);
      BigDecimal[] y = stage.isTwin() ? values(rows, stage.yInput, point) : x;
      for (int slot = 0; slot < stage.xSize; slot++) {
        assertWithin(g.lx[slot], x[slot], g.ux[slot]);
        if (bounds.measured[slot]) {
          BigDecimal partner = y[stage.yNeuron[slot]];
          BigDecimal scaled = x[slot].multiply(new BigDecimal(g.beta[slot]));
          assertWithin(g.ly[slot], partner, g.uy[slot]);
          assertWithin(g.ld[slot], partner.subtract(scaled), g.ud[slot]);
        }
      }
    }
  }

  private static BigDecimal[] values(Differences rows, int tensor, double[] point) {
    Graph graph = new Graph(rows.pair.nodes().subList(0, tensor + 1), tensor, tensor);
    return RationalGraph.output(graph, point);
  }

  private static void assertWithin(double lower, BigDecimal exact, double upper) {
    assertTrue(
        new BigDecimal(lower).compareTo(exact) <= 0 && exact.compareTo(new BigDecimal(upper)) <= 0,
        () -> exact.doubleValue() + " is outside " + lower + " to " + upper);
  }
}
