package org.hexagondiff.pair;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.hexagondiff.graph.Node;

/** Collects twins, and orders the layers of a union so that each twin's two are adjacent. */
final class TwinOrder {
  private final Union union;

  /** For each tensor, the other layer of its twin, or -1. */
  private final int[] mates;

  /** Set at the first layer of each twin. */
  private final int[][] partners;

  TwinOrder(Union union) {
    this.union = union;
    mates = new int[union.size()];
    Arrays.fill(mates, -1);
    partners = new int[union.size()][];
  }

  boolean isFree(int tensor) {
    return mates[tensor] < 0;
  }

  /** Whether two layers can be a twin: both are free, and neither has to wait for the other. */
  boolean allows(int first, int second) {
    return isFree(first) && isFree(second) && !waitsFor(first, second) && !waitsFor(second, first);
  }

  /** Makes a twin of two layers that this order {@link #allows}. */
  void join(int first, int second, int[] neuronPartners) {
    mates[first] = second;
    mates[second] = first;
    partners[first] = neuronPartners;
  }

  private boolean waitsFor(int later, int earlier) {
    boolean[] seen = new boolean[mates.length];
    int[] stack = new int[mates.length];
    int height = 0;
    stack[height++] = later;
    while (height > 0) {
      for (int input : prerequisites(stack[--height])) {
        if (input == earlier) {
          return true;
        }
        if (!seen[input]) {
          seen[input] = true;
          stack[height++] = input;
        }
      }
    }
    return false;
  }

  /** The tensors that a layer and its mate read. */
  private int[] prerequisites(int tensor) {
    int[] inputs = union.layer(tensor).reads();
    if (isFree(tensor)) {
      return inputs;
    }
    int[] both = Arrays.copyOf(inputs, 2 * inputs.length);
    System.arraycopy(union.layer(mates[tensor]).inputs(), 0, both, inputs.length, inputs.length);
    return both;
  }

  Pair toPair() {
    List<Node> nodes = new ArrayList<>();
    List<Twin> twins = new ArrayList<>();
    int[] placed = new int[mates.length];
    Arrays.fill(placed, -1);
    Deque<Integer> waiting = new ArrayDeque<>();
    for (int next = 0; next < placed.length; next++) {
      if (placed[next] < 0) {
        waiting.push(next);
      }
      while (!waiting.isEmpty()) {
        int missing = firstMissing(waiting.element(), placed);
        if (missing >= 0) {
          waiting.push(missing);
          continue;
        }
        int tensor = waiting.pop();
        if (isFree(tensor)) {
          place(tensor, placed, nodes);
        } else {
          int first = Math.min(tensor, mates[tensor]);
          twins.add(new Twin(nodes.size(), partners[first]));
          place(first, placed, nodes);
          place(mates[first], placed, nodes);
        }
      }
    }
    return new Pair(
        List.copyOf(nodes),
        List.copyOf(twins),
        renamed(union.first().ends(), placed),
        renamed(union.second().ends(), placed));
  }

  private int firstMissing(int tensor, int[] placed) {
    for (int input : prerequisites(tensor)) {
      if (placed[input] < 0) {
        return input;
      }
    }
    return -1;
  }

  private void place(int tensor, int[] placed, List<Node> nodes) {
    placed[tensor] = nodes.size();
    nodes.add(union.nodes().get(tensor).rewired(placed));
  }

  private static Pair.Ends renamed(Pair.Ends ends, int[] placed) {
    return new Pair.Ends(placed[ends.output()], placed[ends.logits()]);
  }
}
