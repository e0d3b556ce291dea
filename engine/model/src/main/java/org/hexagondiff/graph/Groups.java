package org.hexagondiff.graph;

import java.util.Arrays;

/**
 * Maxima, softmaxes and comparisons over groups of neurons, some of which may be {@link Masks
 * masked}.
 */
public record Groups(GraphBuilder graph, String name) {
  /** Adds the maximum of each group {@code members[starts[g]]} up to the next start. */
  public int max(int input, int[] starts, int[] members) {
    return reduce(input, starts, members, Rectifier.RELU);
  }

  /**
   * The same if {@code excess} is ReLU, and the logarithm of the sum of exponentials if softplus.
   */
  public int reduce(int input, int[] starts, int[] members, Activation excess) {
    PairwiseTree tree = new PairwiseTree(graph, name, excess);
    double[] levels = graph.masks.levels(input);
    if (levels == null) {
      return tree.reduce(input, starts, members);
    }
    UnmaskedGroups unmasked = UnmaskedGroups.of(graph, input, starts, members, levels);
    int[] groups = unmasked.groups();
    int largest =
        unmasked.members().length == 0
            ? unmasked.input()
            : tree.reduce(unmasked.input(), unmasked.starts(), unmasked.ordered(levels));
    double[] floors = graph.budget().doubles(groups.length);
    for (int g = 0; g < groups.length; g++) {
      floors[g] = groups[g] < 0 ? highest(levels, members, starts[g], starts[g + 1]) : 0;
    }
    return new Scaling(graph, name)
        .affine(graph.select(name, largest, groups), new double[] {1}, floors, "");
  }

  /**
   * The softmax of each group of consecutive neurons. In a group that is masked throughout, the
   * mask swallows the scores as it does in float32, and the least masked share the weight.
   */
  public int softmax(int input, int[] starts) {
    double[] levels = graph.masks.levels(input);
    if (levels == null) {
      return new ModerateMasks(graph, name).softmax(input, starts);
    }
    int[] all = graph.budget().ints(levels.length, j -> j);
    UnmaskedGroups unmasked = UnmaskedGroups.of(graph, input, starts, all, levels);
    int shares = unmasked.input();
    if (unmasked.members().length > 0) {
      int live = graph.select(name, unmasked.input(), unmasked.members());
      shares = new ModerateMasks(graph, name).softmax(live, unmasked.starts());
    }
    double[] even = graph.budget().doubles(levels.length);
    boolean exact = true;
    for (int g = 0; g + 1 < starts.length; g++) {
      if (unmasked.groups()[g] < 0) {
        double top = highest(levels, all, starts[g], starts[g + 1]);
        if (top == Double.NEGATIVE_INFINITY) {
          throw new Refusal(
              "a row is masked throughout with minus infinity, so its softmax is NaN");
        }
        long ties = Arrays.stream(levels, starts[g], starts[g + 1]).filter(x -> x == top).count();
        for (int j = starts[g]; j < starts[g + 1]; j++) {
          even[j] = levels[j] == top ? 1.0 / ties : 0;
        }
        exact &= Long.bitCount(ties) == 1;
      }
    }
    int placed = graph.select(name, shares, unmasked.places());
    return new Scaling(graph, name).affine(placed, new double[] {1}, even, exact ? "" : "mean");
  }

  /**
   * Adds a softmax as {@code sigmoid(in[i] - log sum exp of the others)}. If it ends the graph,
   * {@code input} becomes {@link Graph#logits}.
   */
  public int probabilities(int input, Activation softplus, Activation sigmoid) {
    if (graph.size(input) == 1) {
      return new Scaling(graph, name).affine(input, new double[] {0}, new double[] {1}, "");
    }
    int others = new PairwiseTree(graph, name, softplus).complements(input);
    int odds = graph.sum(name, input, new Scaling(graph, name).negate(others));
    int probabilities = graph.activate(name, odds, sigmoid);
    graph.markSoftmax(input, probabilities);
    return probabilities;
  }

  /** Adds {@code in[i] - log sum exp in}, whose second term cancels between any two outputs. */
  public int logSoftmax(int input, Activation softplus) {
    int total = new PairwiseTree(graph, name, softplus).reduce(input);
    return graph.sum(
        name,
        input,
        new Scaling(graph, name)
            .negate(graph.select(name, total, graph.budget().ints(graph.size(input)))));
  }

  /**
   * Adds a tensor with the sign of {@code in[firsts[k]] - in[seconds[k]] + margin}. A mask swallows
   * its neuron's value, as it does in float32.
   */
  public int differences(int input, int[] firsts, int[] seconds, double margin) {
    double[] levels = graph.masks.levels(input);
    SparseRows rows = new SparseRows(graph.budget(), firsts.length, 2L * firsts.length);
    for (int k = 0; k < firsts.length; k++) {
      int a = firsts[k];
      int b = seconds[k];
      if (levels != null && Math.min(levels[a], levels[b]) <= Masks.BOTTOM) {
        rows.endRow(Integer.signum(Double.compare(levels[a], levels[b])) + margin);
      } else {
        rows.term(Math.min(a, b), a < b ? 1 : -1);
        rows.term(Math.max(a, b), a < b ? -1 : 1);
        rows.endRow(margin);
      }
    }
    return graph.add(name, rows.over(graph.masks.cleared(input)));
  }

  private static double highest(double[] levels, int[] members, int from, int to) {
    double highest = Double.NEGATIVE_INFINITY;
    for (int k = from; k < to; k++) {
      highest = Math.max(highest, levels[members[k]]);
    }
    return highest;
  }
}
