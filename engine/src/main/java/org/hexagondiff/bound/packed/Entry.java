package org.hexagondiff.bound.packed;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.pair.Pair;
import org.jspecify.annotations.Nullable;

/**
 * One network's way into a link.
 *
 * @param front a layer before the dense one that scales and shifts each neuron by itself, as each
 *     network's own normalisation of the input does
 */
record Entry(Layer.Dense layer, Layer.@Nullable Sparse front) {
  /** The entry with its front, if the layer has one. */
  static Entry widest(Pair pair, Layer.Dense layer) {
    if (!(pair.layer(layer.input()) instanceof Layer.Sparse front)
        || pair.layer(front.input()).size() != front.size()) {
      return new Entry(layer, null);
    }
    for (int j = 0; j < front.size(); j++) {
      if (front.starts()[j] != j || front.starts()[j + 1] != j + 1 || front.columns()[j] != j) {
        return new Entry(layer, null);
      }
    }
    return new Entry(layer, front);
  }

  int input() {
    return front == null ? layer.input() : front.input();
  }

  double scale(int input) {
    return front == null ? 1 : front.weights()[input];
  }
}
