package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reduces groups of neurons by a balanced tree of {@code a + f(b - a)}: their maximum when {@code
 * f} is ReLU, and their log-sum-exp when it is softplus. Each round is one non-linear layer.
 */
record PairwiseTree(GraphBuilder graph, String name, Activation excess) {
  /** Group {@code g} is {@code members[starts[g]]} up to the next start, and is not empty. */
  int reduce(int input, int[] starts, int[] members) {
    int groups = starts.length - 1;
    int tensor = input;
    int[] from = starts;
    int[] operands = members;
    while (from[groups] > groups) {
      int[] next = graph.budget().ints(groups + 1L);
      for (int g = 0; g < groups; g++) {
        next[g + 1] = next[g] + (from[g + 1] - from[g] + 1) / 2;
      }
      int[] first = graph.budget().ints(next[groups]);
      int[] second = graph.budget().ints(next[groups]);
      for (int g = 0; g < groups; g++) {
        for (int k = from[g], at = next[g]; k < from[g + 1]; k += 2, at++) {
          first[at] = operands[k];
          second[at] = k + 1 < from[g + 1] ? operands[k + 1] : -1;
        }
      }
      tensor = round(tensor, first, tensor, second);
      from = next;
      operands = range(next[groups]);
    }
    return graph.select(name, tensor, Arrays.copyOf(operands, groups));
  }

  /** Returns the reduction of a whole tensor, as one neuron. */
  int reduce(int input) {
    int size = graph.size(input);
    return reduce(input, new int[] {0, size}, range(size));
  }

  /** Returns, for each of at least two neurons, the reduction of all the others. */
  int complements(int input) {
    List<Integer> below = new ArrayList<>();
    int top = input;
    while (graph.size(top) > 2) {
      int size = graph.size(top);
      int[] first = graph.budget().ints((size + 1) / 2);
      int[] second = graph.budget().ints(first.length);
      for (int k = 0; k < first.length; k++) {
        first[k] = 2 * k;
        second[k] = 2 * k + 1 < size ? 2 * k + 1 : -1;
      }
      below.add(top);
      top = round(top, first, top, second);
    }
    int others = graph.select(name, top, new int[] {1, 0});
    for (int depth = below.size() - 1; depth >= 0; depth--) {
      int level = below.get(depth);
      int size = graph.size(level);
      int[] parents = graph.budget().ints(size);
      int[] siblings = graph.budget().ints(size);
      for (int k = 0; k < size; k++) {
        parents[k] = k / 2;
        siblings[k] = (k ^ 1) < size ? k ^ 1 : -1;
      }
      others = round(others, parents, level, siblings);
    }
    return others;
  }

  /** Combines {@code left[first[k]]} with {@code right[second[k]]}, or with nothing for -1. */
  private int round(int left, int[] first, int right, int[] second) {
    int[] pairs = graph.budget().ints(first.length);
    int count = 0;
    for (int k = 0; k < first.length; k++) {
      pairs[k] = second[k] < 0 ? -1 : count++;
    }
    boolean within = left == right;
    SparseRows plus = new SparseRows(graph.budget(), count, within ? 2L * count : count);
    SparseRows minus = within ? plus : new SparseRows(graph.budget(), count, count);
    for (int k = 0; k < first.length; k++) {
      if (second[k] >= 0) {
        minus.term(first[k], -1);
        plus.term(second[k], 1);
        plus.endRow(0);
        if (!within) {
          minus.endRow(0);
        }
      }
    }
    int difference = graph.add(name, plus.over(right));
    if (!within) {
      difference = graph.sum(name, difference, graph.add(name, minus.over(left)));
    }
    int increase = graph.select(name, graph.activate(name, difference, excess), pairs);
    return graph.sum(name, graph.select(name, left, first), increase);
  }

  private int[] range(int size) {
    int[] range = graph.budget().ints(size);
    for (int k = 0; k < size; k++) {
      range[k] = k;
    }
    return range;
  }
}
