package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last step of building: drops layers that do not feed the output and merges lone biases. */
final class Compaction {
  private Compaction() {}

  static Graph of(List<Node> nodes, int output, int logits) {
    int[] readers = new int[nodes.size()];
    readers[0]++;
    readers[output]++;
    readers[logits]++;
    for (int t = nodes.size() - 1; t > 0; t--) {
      if (readers[t] > 0) {
        for (int input : nodes.get(t).layer().inputs()) {
          readers[input]++;
        }
      }
    }
    List<Node> kept = new ArrayList<>();
    int[] renamed = new int[nodes.size()];
    for (int t = 0; t < nodes.size(); t++) {
      if (readers[t] == 0) {
        continue;
      }
      Node node = nodes.get(t);
      if (node.layer() instanceof Layer.Sparse shift && readers[shift.input()] == 1) {
        int at = renamed[shift.input()];
        Node before = kept.get(at);
        // The roundings of two inexact layers could add up to more than one layer may have.
        boolean oneIsExact = before.recipe().isEmpty() || node.recipe().isEmpty();
        Layer biased = oneIsExact ? biased(before.layer(), shift) : null;
        if (biased != null) {
          kept.set(
              at,
              new Node(
                  before.name(), biased, joined(before.recipe(), node.recipe()), node.shape()));
          renamed[t] = at;
          continue;
        }
      }
      renamed[t] = kept.size();
      kept.add(node.rewired(renamed));
    }
    return new Graph(kept, renamed[output], renamed[logits]);
  }

  private static String joined(String weights, String bias) {
    return bias.isEmpty() ? weights : new Recipe("bias").with(bias).finish();
  }

  /** Only a zero bias is replaced, since adding to any other would round. */
  private static @Nullable Layer biased(Layer layer, Layer.Sparse shift) {
    if (!Selection.isShift(shift, layer.size())) {
      return null;
    }
    double[] bias = shift.bias();
    if (layer instanceof Layer.Dense dense && Selection.allEqual(dense.bias(), 0)) {
      return new Layer.Dense(dense.input(), dense.weights(), bias);
    }
    if (layer instanceof Layer.Sparse sparse && Selection.allEqual(sparse.bias(), 0)) {
      return new Layer.Sparse(
          sparse.input(), sparse.starts(), sparse.columns(), sparse.weights(), bias);
    }
    if (layer instanceof Layer.Convolution conv && Selection.allEqual(conv.bias(), 0)) {
      int positions = conv.window().outputPositions();
      double[] perChannel = new double[conv.bias().length];
      for (int c = 0; c < perChannel.length; c++) {
        perChannel[c] = bias[c * positions];
        double[] channel = Arrays.copyOfRange(bias, c * positions, (c + 1) * positions);
        if (!Selection.allEqual(channel, perChannel[c])) {
          return null;
        }
      }
      return new Layer.Convolution(conv.input(), conv.window(), conv.weights(), perChannel);
    }
    return null;
  }
}
