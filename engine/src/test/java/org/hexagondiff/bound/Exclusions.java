package org.hexagondiff.bound;

import java.util.List;
import java.util.stream.IntStream;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Node;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.hexagondiff.relax.Dbounds;
import org.jspecify.annotations.Nullable;

/**
 * Finds a bound of a pass that a known point breaks, which shows the step that lost it. No proof
 * rests on this, so it allows for the rounding of the point's own values by a tolerance.
 */
public final class Exclusions {
  private static final double TOLERANCE = 1e-11;

  private Exclusions() {}

  /** The values at an input of all the tensors that a plan bounds. */
  public static double[][] values(Plan plan, double[] input) {
    List<Node> nodes = plan.layout.pair.nodes();
    Evaluator evaluator = new Evaluator(new Graph(nodes, 0, 0));
    evaluator.evaluate(input);
    return IntStream.range(0, nodes.size()).mapToObj(evaluator::values).toArray(double[][]::new);
  }

  /** Whether a split, apart from the earlier ones, holds for these values of a plan's tensors. */
  public static boolean holds(Plan plan, Split split, double[][] values) {
    Stage stage = plan.layout.stages.get(split.stage);
    Split.Choice choice = split.choice();
    double x = choice.axis() == Split.Axis.Y ? 0 : values[stage.xInput][choice.slot()];
    double y =
        choice.axis() == Split.Axis.X ? 0 : values[stage.yInput][stage.yNeuron[choice.slot()]];
    double value = choice.axis() == Split.Axis.X ? x : y - choice.beta() * x;
    return (choice.above() ? value >= split.end : value <= split.end)
        && (split.clip == null || split.clip.contains(values[0]));
  }

  /** Names the first range, gbound or dbound of the last pass that excludes these values. */
  public static @Nullable String first(Workspace workspace, double[][] values) {
    PassState state = workspace.state;
    for (int tensor = 0; tensor < state.ranges.length; tensor++) {
      Range range = state.ranges[tensor];
      for (int j = 0; j < range.lower.length; j++) {
        if (outside(range.lower[j], values[tensor][j], range.upper[j], 0)) {
          return "the range of neuron " + j + " of tensor " + tensor;
        }
      }
    }
    for (StageBounds bounds : state.stages) {
      for (int k = 0; k < bounds.relaxedCount; k++) {
        if (breaksDifference(bounds, bounds.relaxed[k], values)) {
          return "the gbound of slot " + bounds.relaxed[k] + " of stage " + bounds.stage.index;
        }
      }
    }
    for (ActivationBounds bounds : state.activations) {
      for (int k = 0; k < bounds.relaxedCount; k++) {
        if (breaksDbounds(bounds, bounds.relaxed[k], values)) {
          return "a dbound of slot " + bounds.relaxed[k] + " of stage " + bounds.stage.index;
        }
      }
    }
    return null;
  }

  /** A stage's other sides are its tensors' ranges. */
  private static boolean breaksDifference(StageBounds bounds, int slot, double[][] values) {
    Stage stage = bounds.stage;
    if (!stage.paired(slot)) {
      return false;
    }
    Gbounds g = bounds.gbounds;
    double y = values[stage.yInput][stage.yNeuron[slot]];
    return outside(g.ld[slot], y - g.beta[slot] * values[stage.xInput][slot], g.ud[slot], y);
  }

  private static boolean breaksDbounds(ActivationBounds bounds, int slot, double[][] values) {
    Stage stage = bounds.stage;
    Dbounds dbounds = bounds.dbounds;
    int neuron = stage.yNeuron[slot];
    double x = slot < stage.xSize ? values[stage.xInput][slot] : 0;
    double y = neuron == Stage.NONE ? 0 : values[stage.yInput][neuron];
    double fx = slot < stage.xSize ? values[bounds.xTensor][slot] : 0;
    // The second layer's own activation may be a little off the one that was linearized.
    double fy = neuron == Stage.NONE ? 0 : bounds.activation.value(y);
    return (slot < stage.xSize && breaks(dbounds.first(), slot, x, fx))
        || (neuron != Stage.NONE && breaks(dbounds.second(), slot, y, fy))
        || (stage.paired(slot)
            && outside(
                plane(dbounds.lower(), slot, x, y, Double.NEGATIVE_INFINITY),
                fy - bounds.gbounds.beta[slot] * fx,
                plane(dbounds.upper(), slot, x, y, Double.POSITIVE_INFINITY),
                Math.abs(fy) + Math.abs(y)));
  }

  private static boolean breaks(Lines lines, int slot, double x, double fx) {
    return outside(
        lines.lowerSlope[slot] * x + lines.lowerIntercept[slot],
        fx,
        lines.upperSlope[slot] * x + lines.upperIntercept[slot],
        x);
  }

  private static double plane(Plane plane, int slot, double x, double y, double unused) {
    return plane.weight[slot] > 0
        ? plane.onX[slot] * x + plane.onY[slot] * y + plane.intercept[slot]
        : unused;
  }

  private static boolean outside(double lower, double value, double upper, double size) {
    double room = TOLERANCE * (1 + Math.abs(value) + Math.abs(size));
    return !(lower - room <= value && value <= upper + room);
  }
}
