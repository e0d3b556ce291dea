package org.hexagondiff.graph;

import java.util.ArrayList;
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
        for (int input : nodes.get(t).layer().reads()) {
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
        boolean oneIsExact = before.derivation().isEmpty() || node.derivation().isEmpty();
        boolean keepsCeiling = !before.ceiling().isSet() || GraphBuilder.isModerate(shift.bias());
        Layer biased = oneIsExact && keepsCeiling ? biased(before.layer(), shift) : before.layer();
        if (!biased.equals(before.layer())) {
          String derivation = joined(before.derivation(), node.derivation());
          kept.set(
              at,
              before.joined(biased, derivation, node.stored(), node.drift()).biasedBy(node.name()));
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
    return bias.isEmpty() ? weights : new Derivation("bias").with(bias).finish();
  }

  /** Only a zero bias is replaced, since adding to any other would round. */
  private static Layer biased(Layer layer, Layer.Sparse shift) {
    if (!(layer instanceof Layer.Affine affine)
        || !Selection.isShift(shift, layer.size())
        || !Selection.allEqual(affine.bias(), 0)) {
      return layer;
    }
    double[] bias = new double[affine.bias().length];
    int run = layer.size() / bias.length;
    for (int j = 0; j < layer.size(); j++) {
      bias[j / run] = shift.bias()[j / run * run];
      if (shift.bias()[j] != bias[j / run]) {
        return layer;
      }
    }
    return affine.with(affine.numbers(), bias);
  }
}
