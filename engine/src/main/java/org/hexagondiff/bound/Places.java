package org.hexagondiff.bound;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.pair.Pair;

/**
 * Where in the image each neuron looks. Rows that share a block share one list of neurons, so they
 * should have nearly the same receptive field.
 */
final class Places {
  private final int[][] places;

  Places(Pair pair) {
    places = new int[pair.nodes().size()][];
    for (int tensor = 0; tensor < places.length; tensor++) {
      places[tensor] = locate(pair.layer(tensor));
    }
  }

  int of(int tensor, int neuron) {
    return places[tensor][neuron];
  }

  private int[] locate(Layer layer) {
    int[] located = new int[layer.size()];
    if (layer instanceof Layer.Convolution convolution) {
      for (int neuron = 0; neuron < located.length; neuron++) {
        located[neuron] = neuron % convolution.window().outputPositions();
      }
    } else if (layer instanceof Layer.Sparse sparse) {
      for (int neuron = 0; neuron < located.length; neuron++) {
        int start = sparse.starts()[neuron];
        if (start < sparse.starts()[neuron + 1]) {
          located[neuron] = of(sparse.input(), sparse.columns()[start]);
        }
      }
    } else if (!(layer instanceof Layer.Dense || layer instanceof Layer.Input)) {
      return places[layer.inputs()[0]];
    }
    return located;
  }
}
