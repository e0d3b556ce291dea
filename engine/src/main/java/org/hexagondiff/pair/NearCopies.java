package org.hexagondiff.pair;

import java.util.Arrays;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * The common case, settled in one pass over the weights: two graphs with the same wiring and nearly
 * the same numbers, in which each neuron's partner is the one in its own place. One of them may
 * have zeros in place of any numbers, as pruning leaves them.
 */
final class NearCopies {
  /** The most that a neuron's numbers may change: squared, and relative to their squared length. */
  private static final double MOST_CHANGE = 0.1;

  /** Keeps a neuron with tiny weights from counting as changed, as a share of the layer's mean. */
  private static final double LEAST_LENGTH = 0.01;

  private NearCopies() {}

  static boolean are(Graph first, Graph second) {
    return derives(first, second) || derives(second, first);
  }

  /** Whether the second may come from the first by small changes and by pruning. */
  private static boolean derives(Graph first, Graph second) {
    if (first.nodes().size() != second.nodes().size()) {
      return false;
    }
    for (int t = 1; t < first.nodes().size(); t++) {
      Layer a = first.layer(t);
      Layer b = second.layer(t);
      if (!Sameness.sameShape(a, b) || !Arrays.equals(a.inputs(), b.inputs()) || !close(a, b)) {
        return false;
      }
    }
    return true;
  }

  /** Each twin's layers lie at the same depth, so no twin can wait for itself. */
  static void pairInPlace(Union union, TwinOrder order) {
    int[] firsts = union.first().tensors();
    int[] seconds = union.second().tensors();
    for (int t = 1; t < firsts.length; t++) {
      int a = firsts[t];
      int b = seconds[t];
      if (a >= 0
          && b >= 0
          && union.pairableInFirst(a)
          && union.pairableInSecond(b)
          && order.isFree(a)
          && order.isFree(b)) {
        order.join(a, b, Channels.identity(union.layer(a).size()));
      }
    }
  }

  /**
   * Whether two dense layers or convolutions have nearly the same weights, once each channel's are
   * multiplied by its gain. Biases do not count, since a normalisation may be folded into them.
   *
   * @param order the first's row of weights for each of the second's, unless they are in order
   */
  static boolean areScaled(
      Layer.Affine x, double[] xGains, Layer.Affine y, double[] yGains, int @Nullable [] order) {
    Numbers a = x.numbers();
    Numbers b = y.numbers();
    int outputs = xGains.length;
    if (a.length() != b.length() || outputs != yGains.length) {
      return false;
    }
    // Either side may be the pruned one.
    double[][] lengths = new double[2][outputs];
    double[][] changes = new double[2][outputs];
    for (int row = 0; row < a.length() / outputs; row++) {
      int ours = (order == null ? row : order[row]) * outputs;
      for (int j = 0; j < outputs; j++) {
        double own = a.at(ours + j) * xGains[j];
        double other = b.at(row * outputs + j) * yGains[j];
        add(own, other, j, lengths[0], changes[0]);
        add(other, own, j, lengths[1], changes[1]);
      }
    }
    return allSmall(changes[0], lengths[0]) || allSmall(changes[1], lengths[1]);
  }

  private static boolean close(Layer first, Layer second) {
    if (!(first instanceof Layer.Affine x && second instanceof Layer.Affine y)) {
      return true;
    }
    Numbers a = x.numbers();
    Numbers b = y.numbers();
    int outputs = x.bias().length;
    double[] lengths = new double[outputs];
    double[] changes = new double[outputs];
    if (!x.mixes()) {
      Field field = x.field();
      for (int j = 0; j < outputs; j++) {
        for (int k = field.start(j); k < field.start(j + 1); k++) {
          add(a.at(k), b.at(k), j, lengths, changes);
        }
      }
    } else {
      for (int row = 0; row < a.length(); row += outputs) {
        addRow(a, b, row, lengths, changes);
      }
    }

    for (int j = 0; j < outputs; j++) {
      // A neuron that lost all its weights is often switched off by its bias.
      if (lengths[j] + changes[j] > 0) {
        add(x.bias()[j], y.bias()[j], j, lengths, changes);
      }
    }
    return allSmall(changes, lengths);
  }

  private static void addRow(Numbers a, Numbers b, int row, double[] lengths, double[] changes) {
    for (int j = 0; j < lengths.length; j++) {
      add(a.at(row + j), b.at(row + j), j, lengths, changes);
    }
  }

  private static void add(double a, double b, int neuron, double[] lengths, double[] changes) {
    if (b != 0) {
      lengths[neuron] += a * a;
      changes[neuron] += (a - b) * (a - b);
    }
  }

  private static boolean allSmall(double[] changes, double[] lengths) {
    double total = 0;
    for (double length : lengths) {
      total += length;
    }
    double least = LEAST_LENGTH * total / lengths.length;
    for (int j = 0; j < lengths.length; j++) {
      if (changes[j] > MOST_CHANGE * Math.max(lengths[j], least)) {
        return false;
      }
    }
    return true;
  }
}
