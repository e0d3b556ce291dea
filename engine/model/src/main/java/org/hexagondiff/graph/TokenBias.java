package org.hexagondiff.graph;

/**
 * Merges a bias into the convolution under it although a transposition lies between them. So MatMul
 * and Add over several tokens become the layer that Gemm does.
 */
record TokenBias(GraphBuilder graph) {
  /** Returns the tensor that holds the result of {@code shift}, or -1 if nothing can be merged. */
  int merged(Layer.Sparse shift, String derivation) {
    Node source = graph.node(shift.input());
    if (!(source.layer() instanceof Layer.Convolution layer)
        || !derivation.isEmpty()
        || !source.derivation().isEmpty()
        || !Selection.allEqual(layer.bias(), 0)
        || !Selection.allEqual(shift.weights(), 1)) {
      return -1;
    }
    int[] rows = Selection.unscrambling(shift, layer.size(), graph.budget());
    if (rows == null) {
      return -1;
    }
    int positions = layer.window().outputPositions();
    double[] bias = new double[layer.bias().length];
    for (int j = 0; j < rows.length; j++) {
      bias[j / positions] = shift.bias()[rows[j / positions * positions]];
      if (shift.bias()[rows[j]] != bias[j / positions]
          || !GraphBuilder.isModerate(bias[j / positions])) {
        return -1;
      }
    }
    Layer biased = new Layer.Convolution(layer.input(), layer.window(), layer.numbers(), bias);
    int tensor = graph.addAs(source.joined(biased, "", graph.stored(), graph.drift()), biased, "");
    return graph.select(source.name(), tensor, shift.columns());
  }
}
