package org.hexagondiff.graph;

import java.util.Arrays;

/** Maxima and softmaxes over groups of neurons, some of which may be {@link Masks masked}. */
record Groups(GraphBuilder graph, String name) {
  /** The maximum of each group if {@code excess} is ReLU, and its log-sum-exp if softplus. */
  int reduce(int input, int[] starts, int[] members, Activation excess) {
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
    return shifted(graph.select(name, largest, groups), floors);
  }

  /**
   * The softmax of each group of consecutive neurons. In a group that is masked throughout, the
   * mask swallows the scores as it does in float32, and the least masked share the weight.
   */
  int softmax(int input, int[] starts) {
    double[] levels = graph.masks.levels(input);
    if (levels == null) {
      return new FaintMasks(graph, name).softmax(input, starts);
    }
    int[] all = graph.budget().ints(levels.length);
    Arrays.setAll(all, j -> j);
    UnmaskedGroups unmasked = UnmaskedGroups.of(graph, input, starts, all, levels);
    int shares = unmasked.input();
    if (unmasked.members().length > 0) {
      int live = graph.select(name, unmasked.input(), unmasked.members());
      shares = new FaintMasks(graph, name).softmax(live, unmasked.starts());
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
    return graph.affine(name, placed, new double[] {1}, even, exact ? "" : "mean");
  }

  private int shifted(int input, double[] shifts) {
    return graph.affine(name, input, new double[] {1}, shifts, "");
  }

  private static double highest(double[] levels, int[] members, int from, int to) {
    double highest = Double.NEGATIVE_INFINITY;
    for (int k = from; k < to; k++) {
      highest = Math.max(highest, levels[members[k]]);
    }
    return highest;
  }
}
