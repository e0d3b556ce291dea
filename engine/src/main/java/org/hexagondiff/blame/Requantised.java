package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;

/**
 * Foresees that a default session of onnxruntime quantises float weights again, with one scale for
 * all, where their node reads one quantiser and feeds another. That can be worse than not keeping
 * it.
 */
final class Requantised {
  private static final int STEPS = 255;

  private Requantised() {}

  /** Empty if none of the kept nodes lies between quantisers. */
  static Optional<Graph> of(Graph repaired, Collection<String> kept) {
    Side side = new Side(repaired);
    List<Node> nodes = new ArrayList<>(side.graph.nodes());
    boolean any = false;
    for (int t = 1; t < side.size(); t++) {
      Node node = side.node(t);
      if (side.mixes(t)
          && kept.contains(node.name())
          && readsQuantiser(side, t)
          && feedsQuantiser(side, t)
          && node.layer() instanceof Layer.Affine layer) {
        nodes.set(t, node.with(layer.with(rounded(layer.weights()), layer.bias())));
        any = true;
      }
    }
    return any
        ? Optional.of(
            new Graph(
                nodes.stream().map(Splice::withoutLimit).toList(),
                side.graph.output(),
                side.graph.logits()))
        : Optional.empty();
  }

  private static boolean readsQuantiser(Side side, int tensor) {
    int at = side.inputs(tensor)[0];
    while (side.scales(at)) {
      at = side.inputs(at)[0];
    }
    return side.layer(at) instanceof Layer.Quantize;
  }

  /** A bias, a ReLU or a clip may come in between. */
  private static boolean feedsQuantiser(Side side, int tensor) {
    int at = tensor;
    do {
      if (side.readers(at).size() != 1) {
        return false;
      }
      at = side.readers(at).get(0);
    } while (side.scales(at) || Joints.isRelu(side.layer(at)));
    return side.layer(at) instanceof Layer.Quantize;
  }

  /** The weights and zero are spread over all codes. */
  private static double[] rounded(double[] weights) {
    double least = Math.min(0, Arrays.stream(weights).min().orElse(0));
    double most = Math.max(0, Arrays.stream(weights).max().orElse(0));
    double step = least == most ? 1 : (most - least) / STEPS;
    return Arrays.stream(weights).map(weight -> step * Math.rint(weight / step)).toArray();
  }
}
