package org.hexagondiff.pair;

import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Prefix;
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

  /** The same pair as a function of a region's parameters, with the prefix shared. */
  public Pair after(Prefix prefix) {
    int by = prefix.last();
    return new Pair(
        prefix.before(nodes),
        twins.stream().map(twin -> new Twin(twin.first() + by, twin.partners())).toList(),
        new Ends(first.output() + by, first.logits() + by),
        new Ends(second.output() + by, second.logits() + by));
  }

  public Layer layer(int tensor) {
    return nodes.get(tensor).layer();
  }
}
