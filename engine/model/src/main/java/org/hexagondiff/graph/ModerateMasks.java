package org.hexagondiff.graph;

import java.util.Arrays;

/**
 * A softmax under a finite mask, such as -10000. No entry can be dropped, since a large enough
 * score would outweigh it. But the softmax of the unmasked entries alone is set apart, so that it
 * pairs with that of a model whose mask is another number. The result is exact whichever entries
 * are taken for masked.
 */
record ModerateMasks(GraphBuilder graph, String name) {
  /** How far a constant must put an entry below another of its group. */
  private static final double GAP = 500;

  /** The most layers that are looked through between a mask and its softmax. */
  private static final int DEPTH = 8;

  /**
   * With {@code m} the masked entries' share, each other entry has {@code 1 - m} of its share among
   * those.
   */
  int softmax(int input, int[] starts) {
    int whole = graph.add(name, new Layer.Softmax(input, starts));
    double[] offsets = offsets(input, DEPTH);
    int groups = starts.length - 1;
    int[] from = graph.budget().ints(starts.length);
    int[] live = graph.budget().ints(offsets.length);
    int[] places = graph.budget().ints(offsets.length);
    int[] masked = graph.budget().ints(offsets.length);
    int count = 0;
    for (int g = 0; g < groups; g++) {
      double top = Arrays.stream(offsets, starts[g], starts[g + 1]).max().orElseThrow();
      for (int j = starts[g]; j < starts[g + 1]; j++) {
        boolean hidden = top - offsets[j] > GAP;
        masked[j] = hidden ? j : -1;
        places[j] = hidden ? -1 : count;
        if (!hidden) {
          live[count++] = j;
        }
      }
      from[g + 1] = count;
    }
    if (count == offsets.length) {
      return whole;
    }
    int shares =
        graph.add(
            name, new Layer.Softmax(graph.select(name, input, Arrays.copyOf(live, count)), from));
    int lost =
        new Factors(graph, name)
            .product(shares, maskedShares(whole, starts, from, masked), count, 1, 1, 1);
    int kept = graph.sum(name, shares, new Scaling(graph, name).negate(lost));
    return graph.sum(name, graph.select(name, kept, places), graph.select(name, whole, masked));
  }

  /** For each unmasked entry, the share of its group's masked ones. */
  private int maskedShares(int whole, int[] starts, int[] from, int[] masked) {
    int groups = starts.length - 1;
    SparseRows sums = new SparseRows(graph.budget(), groups, masked.length);
    int[] owners = graph.budget().ints(from[groups]);
    for (int g = 0; g < groups; g++) {
      for (int j = starts[g]; j < starts[g + 1]; j++) {
        sums.term(masked[j], 1);
      }
      sums.endRow(0);
      Arrays.fill(owners, from[g], from[g + 1], g);
    }
    return graph.select(name, graph.add(name, sums.over(whole)), owners);
  }

  /** The constant that the last few layers add to each neuron. */
  private double[] offsets(int tensor, int depth) {
    Layer layer = graph.layer(tensor);
    if (depth > 0 && layer instanceof Layer.Half half) {
      return offsets(half.input(), depth - 1);
    }
    double[] offsets = graph.budget().doubles(layer.size());
    if (depth > 0 && layer instanceof Layer.Sum sum) {
      double[] left = offsets(sum.left(), depth / 2);
      double[] right = offsets(sum.right(), depth / 2);
      Arrays.setAll(offsets, j -> left[j] + right[j]);
    } else if (depth > 0 && layer instanceof Layer.Sparse sparse) {
      double[] before = offsets(sparse.input(), depth - 1);
      for (int j = 0; j < offsets.length; j++) {
        offsets[j] = sparse.bias()[j];
        for (int k = sparse.starts()[j]; k < sparse.starts()[j + 1]; k++) {
          offsets[j] += sparse.weights()[k] * before[sparse.columns()[k]];
        }
      }
    }
    return offsets;
  }
}
