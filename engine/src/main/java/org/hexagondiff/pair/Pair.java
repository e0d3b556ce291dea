package org.hexagondiff.pair;

import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.jspecify.annotations.Nullable;

/**
 * The differential network: the layers of both graphs in one topological order over one input. A
 * tensor that both compute identically appears once. Only non-linear layers need partners, since a
 * row passes through an affine layer exactly.
 */
public record Pair(List<Node> nodes, List<Twin> twins, Ends first, Ends second) {
  /** One network's output and logits, as tensors of the pair. */
  public record Ends(int output, int logits) {}

  /** For each tensor, the twin that it is part of, if any. */
  public @Nullable Twin[] twinOfEachTensor() {
    @Nullable Twin[] each = new Twin[nodes.size()];
    for (Twin twin : twins) {
      each[twin.first()] = twin;
      each[twin.second()] = twin;
    }
    return each;
  }

  public Layer layer(int tensor) {
    return nodes.get(tensor).layer();
  }
}
