package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.hexagondiff.diff.Counterparts;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;

/** One of the two graphs, with each tensor's readers and the extent of each rounding. */
final class Side {
  final Graph graph;

  /** The roundings, and the clipping that belongs to them. */
  final BitSet rounding = new BitSet();

  /** The layers that {@code diff} found a counterpart for. */
  final BitSet partnered = new BitSet();

  private final List<List<Integer>> readers = new ArrayList<>();

  Side(Graph given) {
    graph = withWholeQuantisers(given);
    for (int t = 0; t < size(); t++) {
      readers.add(new ArrayList<>());
      for (int input : inputs(t)) {
        readers.get(input).add(t);
      }
      for (int part = t; rounds(t) && part != unrounded(t); part = inputs(part)[0]) {
        rounding.set(part);
      }
    }
  }

  /**
   * A layer without a bias takes over the shift with which a quantiser's clipping begins. This
   * hands it back, which leaves the function as it is.
   */
  private static Graph withWholeQuantisers(Graph graph) {
    Map<Integer, String> shifted = new HashMap<>();
    for (int t = 0; t < graph.nodes().size(); t++) {
      int before =
          graph.layer(t) instanceof Layer.Quantize
              ? Counterparts.beforeRounding(graph.nodes(), t)
              : t;
      // What is left is a ReLU, the range's width less that, a ReLU, and the upper limit less that.
      if (before == t - 5
          && graph.layer(before) instanceof Layer.Affine layer
          && graph.layer(t - 3) instanceof Layer.Affine width
          && graph.layer(t - 1) instanceof Layer.Affine upper
          && width.bias()[0] != upper.bias()[0]
          && (float) layer.bias()[0] == (float) (width.bias()[0] - upper.bias()[0])) {
        shifted.put(before, graph.nodes().get(t).name());
      }
    }
    List<Node> nodes = new ArrayList<>();
    int[] renamed = new int[graph.nodes().size()];
    for (int t = 0; t < renamed.length; t++) {
      Node node = graph.nodes().get(t).rewired(renamed);
      if (shifted.containsKey(t) && node.layer() instanceof Layer.Affine layer) {
        Layer bare = layer.with(layer.numbers(), new double[layer.bias().length]);
        nodes.add(
            new Node(
                node.name(), bare, node.derivation(), node.shape(), node.stored(), node.drift()));
        int size = layer.size();
        double[] ones = new double[size];
        Arrays.fill(ones, 1);
        double[] bias =
            IntStream.range(0, size)
                .mapToDouble(j -> layer.bias()[j / (size / layer.bias().length)])
                .toArray();
        Layer shift =
            new Layer.Sparse(
                nodes.size() - 1,
                IntStream.rangeClosed(0, size).toArray(),
                IntStream.range(0, size).toArray(),
                ones,
                bias);
        node =
            new Node(shifted.get(t), shift, node.derivation(), node.shape()).under(node.ceiling());
      }
      renamed[t] = nodes.size();
      nodes.add(node);
    }
    return new Graph(nodes, renamed[graph.output()], renamed[graph.logits()]);
  }

  int size() {
    return graph.nodes().size();
  }

  Node node(int tensor) {
    return graph.nodes().get(tensor);
  }

  Layer layer(int tensor) {
    return graph.layer(tensor);
  }

  String name(int tensor) {
    return node(tensor).name();
  }

  boolean has(String name) {
    return graph.nodes().stream().anyMatch(node -> node.name().equals(name));
  }

  boolean hasNameFrom(String start) {
    return graph.nodes().stream().anyMatch(node -> node.name().startsWith(start));
  }

  int[] inputs(int tensor) {
    return layer(tensor).inputs();
  }

  List<Integer> readers(int tensor) {
    return readers.get(tensor);
  }

  boolean rounds(int tensor) {
    return LayerParts.of(layer(tensor)).role() == LayerParts.Role.ROUNDING;
  }

  /** The tensor that a rounding reads, before its clipping. */
  int unrounded(int tensor) {
    return Counterparts.beforeRounding(graph.nodes(), tensor);
  }

  /** Whether it is a dense layer or a convolution, and more than a scale. */
  boolean mixes(int tensor) {
    return layer(tensor) instanceof Layer.Affine affine && affine.mixes() && !scales(tensor);
  }

  boolean scales(int tensor) {
    return Counterparts.isElementwise(layer(tensor));
  }

  /** Whether it is more than a linear map, and no part of a rounding. */
  boolean bends(int tensor) {
    return tensor > 0
        && !rounding.get(tensor)
        && !(layer(tensor) instanceof Layer.Affine || layer(tensor) instanceof Layer.Sum);
  }

  /** Whether some bias of a linear layer is not zero. */
  boolean shifts(int tensor) {
    return Arrays.stream(LayerParts.of(layer(tensor)).bias()).anyMatch(bias -> bias != 0);
  }

  /** The last of the scales and shifts that follow a layer, which a copy may fold in. */
  int folded(int tensor) {
    int last = tensor;
    for (int at = tensor; readers(at).size() == 1; ) {
      at = readers(at).get(0);
      if (!rounding.get(at)) {
        if (!scales(at) || layer(at).size() != layer(last).size() || moves(at)) {
          break;
        }
        last = at;
      }
    }
    return last;
  }

  private boolean moves(int tensor) {
    return layer(tensor) instanceof Layer.Sparse rows
        && !Arrays.equals(rows.columns(), IntStream.range(0, rows.size()).toArray());
  }

  /** A tensor and all that it is computed from, in order, short of the tensors that are known. */
  int[] behind(int tensor, IntPredicate known) {
    BitSet found = new BitSet();
    found.set(tensor);
    for (int t = tensor; t > 0; t = found.previousSetBit(t - 1)) {
      for (int input : inputs(t)) {
        if (!known.test(input)) {
          found.set(input);
        }
      }
    }
    return found.stream().toArray();
  }
}
