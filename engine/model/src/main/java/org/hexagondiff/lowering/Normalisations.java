package org.hexagondiff.lowering;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Softmaxes and normalisations. They are built from the steps in which exporters spell them out, so
 * that both forms become the same layers.
 */
public final class Normalisations {
  private Normalisations() {}

  /** The softmax along one axis, where it does not give the model's class probabilities. */
  public static Computed softmax(NodeBuilder node, Computed x, int axis) {
    Computed rows = node.real(node.rows(x, resolved(x, axis)));
    int length = rows.shape()[2];
    int[] starts = node.budget.ints(x.size() / length + 1L, row -> row * length);
    Computed shares = rows.next(node.groups.softmax(rows.tensor(), starts));
    return node.real(node.transposed(shares, 0, 2, 1)).reshaped(x.shape());
  }

  /** A softmax that may end the model: over a whole tensor, it keeps the order of its inputs. */
  public static Computed probabilities(NodeBuilder node, Computed x, int axis) {
    return isOneGroup(node, x, axis)
        ? x.next(node.groups.probabilities(x.tensor(), Activations.SOFTPLUS, Activations.SIGMOID))
        : softmax(node, x, axis);
  }

  public static Computed logSoftmax(NodeBuilder node, Computed x, int axis) {
    if (isOneGroup(node, x, axis)) {
      return x.next(node.groups.logSoftmax(x.tensor(), Activations.SOFTPLUS));
    }
    Value box = x.grouped(resolved(x, axis), resolved(x, axis) + 1);
    Value totals = Aggregate.LOG_SUM_EXP.over(node, box, new int[] {1}, true);
    return node.real(node.minus(box, totals)).reshaped(x.shape());
  }

  private static boolean isOneGroup(NodeBuilder node, Computed x, int axis) {
    return x.shape()[resolved(x, axis)] == x.size()
        && !node.graph.isMasked(x.tensor())
        && !node.isConstant();
  }

  private static int resolved(Computed x, int axis) {
    if (x.size() == 0) {
      throw new Refusal("its input is empty");
    }
    return Shapes.axis(axis, x.rank());
  }

  /** Divides by the root of the mean square from an axis on, after taking off the mean if asked. */
  public static Computed standardised(
      NodeBuilder node, Computed x, int axis, boolean centre, double epsilon) {
    int[] axes = Shapes.range(axis, x.rank());
    Computed centred = centre ? centred(node, x, axes) : x;
    Value variance = Aggregate.MEAN.over(node, Powers.of(node, centred, 2), axes, true);
    Value shifted = node.plus(variance, Constant.scalar(epsilon));
    Computed scale = Powers.of(node, node.real(shifted), -0.5);
    return node.real(node.times(centred, scale));
  }

  /** Multiplies by a scale and adds a bias, if there is one. Neither may widen the tensor. */
  public static Value rescaled(NodeBuilder node, Computed x, Value scale, @Nullable Value bias) {
    Shapes.requireBroadcast(scale.shape(), x.shape());
    Value scaled = node.times(x, scale);
    if (bias == null) {
      return scaled;
    }
    Shapes.requireBroadcast(bias.shape(), x.shape());
    return node.plus(scaled, bias);
  }

  public static Computed centred(NodeBuilder node, Computed x, int[] axes) {
    Value mean = Aggregate.MEAN.over(node, x, axes, true);
    return node.real(node.minus(x, mean));
  }
}
