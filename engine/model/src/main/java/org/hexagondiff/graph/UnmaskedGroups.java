package org.hexagondiff.graph;

import java.util.Arrays;
import java.util.Comparator;

/**
 * The groups of a maximum or softmax, without the neurons that a mask keeps from ever counting.
 * Group {@code g} is {@code members[starts[g]]} up to the next start.
 *
 * @param input holds the members' values
 * @param groups for each group as given, its number here, or -1 if all its members are masked
 * @param places for each member as given, its place in {@code members}, or -1 if it is masked
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record UnmaskedGroups(int input, int[] starts, int[] members, int[] groups, int[] places) {
  static UnmaskedGroups of(
      GraphBuilder graph, int input, int[] starts, int[] members, double[] levels) {
    int count = starts.length - 1;
    int[] from = graph.budget().ints(count + 1L);
    int[] kept = graph.budget().ints(starts[count]);
    int[] groups = graph.budget().ints(count);
    int[] places = graph.budget().ints(starts[count]);
    int live = 0;
    int filled = 0;
    for (int g = 0; g < count; g++) {
      for (int k = starts[g]; k < starts[g + 1]; k++) {
        places[k] = levels[members[k]] <= Masks.BOTTOM ? -1 : filled;
        if (places[k] >= 0) {
          kept[filled++] = members[k];
        }
      }
      groups[g] = filled > from[live] ? live++ : -1;
      from[live] = filled;
    }
    return new UnmaskedGroups(
        graph.masks.cleared(input),
        Arrays.copyOf(from, live + 1),
        Arrays.copyOf(kept, filled),
        groups,
        places);
  }

  /**
   * The members with the highest levels first in each group. Then {@code a + relu(b - a)} never has
   * a huge {@code a} that is the smaller and must cancel.
   */
  int[] ordered(double[] levels) {
    int[] order = members.clone();
    for (int g = 0; g + 1 < starts.length; g++) {
      int[] group =
          Arrays.stream(members, starts[g], starts[g + 1])
              .boxed()
              .sorted(Comparator.comparingDouble(member -> 0 - levels[member]))
              .mapToInt(Integer::intValue)
              .toArray();
      System.arraycopy(group, 0, order, starts[g], group.length);
    }
    return order;
  }
}
