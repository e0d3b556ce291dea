package org.hexagondiff.lowering;

import java.util.List;
import java.util.function.UnaryOperator;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Factors;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;

/** Rounding to 8-bit codes, in equal runs of a tensor that each set their step by their range. */
public enum DynamicRounding {
  /** 255 steps span a run's values and zero. */
  SPANNING,

  /** 127 steps on either side of zero reach a run's largest size. */
  CENTRED;

  public static final int STEPS = 255;

  /**
   * The numbers that the codes stand for: {@code x + step * (round(t) - t)} with {@code t = x /
   * step}, so that x keeps its partner and the rest is at most half a step. Saturation only ever
   * decides a tie, and a bound covers both sides of one.
   */
  public Computed of(NodeBuilder node, Computed x, int runs) {
    return of(node, x, runs, node::rounded);
  }

  /** The same by a kernel that breaks ties in its own way, and so shares no other's rounding. */
  public Computed of(NodeBuilder node, Computed x, int runs, String kernel) {
    RoundingRule rule = new RoundingRule.OfCodes(kernel, List.of(), (j, lower, upper) -> 0, null);
    double[] ones = node.budget.doubles(x.size(), j -> 1);
    return of(
        node,
        x,
        runs,
        t -> t.next(node.graph.add(node.name, new Layer.Quantize(t.tensor(), ones, rule))));
  }

  private Computed of(NodeBuilder node, Computed x, int runs, UnaryOperator<Computed> rounding) {
    Computed steps =
        this == SPANNING
            ? step(node, x, depth(node, x, runs))
            : divided(node, largest(node, node.activated(x, Rectifier.ABS), runs), STEPS / 2);
    Computed t = inSteps(node, x, node.activated(steps, Activations.INVERSE_STEP));
    // The shifts cancel. They size the float32 allowance for the zero point that a runtime adds.
    Computed up = node.affine(rounding.apply(t), 1, STEPS);
    Computed down = node.affine(t, -1, -STEPS);
    int rest = node.graph.sum(node.name, up.tensor(), down.tensor());
    int noise =
        new Factors(node.graph, node.name)
            .product(rest, steps.tensor(), runs, x.size() / runs, 1, 1);
    return x.next(node.graph.sum(node.name, x.tensor(), noise));
  }

  /** How far each run reaches below zero. */
  public static Computed depth(NodeBuilder node, Computed x, int runs) {
    return height(node, node.scaled(x, Constant.scalar(-1)), runs);
  }

  /** The {@link #SPANNING} step of each run, given its depth. */
  public static Computed step(NodeBuilder node, Computed x, Computed depth) {
    return divided(node, node.real(node.plus(height(node, x, depth.size()), depth)), STEPS);
  }

  /** Multiplies each run by the reciprocal of its step. */
  public static Computed inSteps(NodeBuilder node, Computed x, Computed inverse) {
    int runs = inverse.size();
    Layer quotient =
        new Layer.Product(x.tensor(), inverse.tensor(), runs, x.size() / runs, 1, 1, STEPS + 1);
    return x.next(node.graph.add(node.name, quotient));
  }

  private static Computed height(NodeBuilder node, Computed x, int runs) {
    return node.activated(largest(node, x, runs), Rectifier.RELU);
  }

  private static Computed largest(NodeBuilder node, Computed x, int runs) {
    int length = x.size() / runs;
    int[] starts = node.budget.ints(runs + 1L, run -> run * length);
    Computed largest = x.next(node.groups.max(x.tensor(), starts, Shapes.range(x.size())));
    return runs == 1 ? largest.reshaped() : largest.reshaped(runs);
  }

  private static Computed divided(NodeBuilder node, Computed x, int divisor) {
    return node.scaled(
        x, Folding.DIVIDE.apply(node.budget, Constant.scalar(1), Constant.scalar(divisor)));
  }
}
