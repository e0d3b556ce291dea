package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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
        boolean keepsCeiling = !before.ceiling().isSet() || GraphBuilder.isModerate(shift.bias());
        Layer biased = oneIsExact && keepsCeiling ? biased(before.layer(), shift) : before.layer();
        if (!biased.equals(before.layer())) {
          String recipe = joined(before.recipe(), node.recipe());
          kept.set(at, before.joined(biased, recipe, node.stored(), node.drift()));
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
  private static Layer biased(Layer layer, Layer.Sparse shift) {
    return Selection.isShift(shift, layer.size()) ? layer.accept(new Biasing(shift.bias())) : layer;
  }

  private static final class Biasing extends Rewrite {
    private final double[] bias;

    Biasing(double[] bias) {
      this.bias = bias;
    }

    @Override
    public Layer dense(Layer.Dense layer) {
      return Selection.allEqual(layer.bias(), 0)
          ? new Layer.Dense(layer.input(), layer.weights(), bias)
          : layer;
    }

    @Override
    public Layer sparse(Layer.Sparse layer) {
      return Selection.allEqual(layer.bias(), 0)
          ? new Layer.Sparse(layer.input(), layer.starts(), layer.columns(), layer.weights(), bias)
          : layer;
    }

    @Override
    public Layer convolution(Layer.Convolution layer) {
      if (!Selection.allEqual(layer.bias(), 0)) {
        return layer;
      }
      int positions = layer.window().outputPositions();
      double[] perChannel = new double[layer.bias().length];
      for (int c = 0; c < perChannel.length; c++) {
        perChannel[c] = bias[c * positions];
        double[] channel = Arrays.copyOfRange(bias, c * positions, (c + 1) * positions);
        if (!Selection.allEqual(channel, perChannel[c])) {
          return layer;
        }
      }
      return new Layer.Convolution(layer.input(), layer.window(), layer.weights(), perChannel);
    }
  }
}
