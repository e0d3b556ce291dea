package org.hexagondiff.query;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which of the second network's scores stand for the same class as which of the first's. */
public final class Labels {
  /** Each score is its own class, the same in both networks. */
  public static final Labels INDICES = new Labels(new int[0], new int[0]);

  /** For each score of a network, the first network's lowest with its label, or -1. */
  private final int[] first;

  private final int[] second;

  private Labels(int[] first, int[] second) {
    this.first = first;
    this.second = second;
  }

  /** From a label for each score of each network. A label may come twice. */
  public static Labels of(List<String> first, List<String> second) {
    Map<String, Integer> lowest = new HashMap<>();
    for (int i = 0; i < first.size(); i++) {
      lowest.putIfAbsent(first.get(i), i);
    }
    if (lowest.size() == first.size() && first.equals(second)) {
      return INDICES;
    }
    return new Labels(
        first.stream().mapToInt(label -> lowest.getOrDefault(label, -1)).toArray(),
        second.stream().mapToInt(label -> lowest.getOrDefault(label, -1)).toArray());
  }

  /** The networks have no class in common, so that whatever the first picks is a violation. */
  public static Labels disjoint(int classes) {
    int[] first = new int[classes];
    Arrays.setAll(first, i -> i);
    int[] second = new int[classes];
    Arrays.fill(second, -1);
    return new Labels(first, second);
  }

  /** The first network's lowest score with the label of its score {@code i}. */
  public int ofFirst(int i) {
    return first.length == 0 ? i : first[i];
  }

  /** The first network's lowest score with the label of the second's score {@code j}, or -1. */
  public int ofSecond(int j) {
    return second.length == 0 ? j : second[j];
  }

  public boolean agree(int i, int j) {
    return ofFirst(i) == ofSecond(j);
  }

  /** Whether networks that pick the same score always pick the same class. */
  public boolean areAligned() {
    return Arrays.equals(first, second);
  }
}
