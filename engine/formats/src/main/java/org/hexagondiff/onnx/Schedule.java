package org.hexagondiff.onnx;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Refusal;

/** Orders the steps that some outputs need. Some converters write their nodes out of order. */
final class Schedule {
  private Schedule() {}

  static List<Step> of(Map<String, Step> producers, List<String> outputs) {
    List<Step> order = new ArrayList<>();
    IdentityHashMap<Step, Integer> inputsVisited = new IdentityHashMap<>();
    Deque<Step> path = new ArrayDeque<>();
    Deque<String> wanted = new ArrayDeque<>(outputs);
    while (!path.isEmpty() || !wanted.isEmpty()) {
      if (path.isEmpty()) {
        Step last = producers.get(wanted.remove());
        if (last != null && !inputsVisited.containsKey(last)) {
          path.push(last);
        }
        continue;
      }
      Step step = path.element();
      int next = inputsVisited.getOrDefault(step, 0);
      inputsVisited.put(step, next + 1);
      if (next == step.inputs().size()) {
        order.add(path.pop());
        continue;
      }
      Step source = producers.get(step.inputs().get(next));
      if (source == null) {
        continue;
      }
      Integer visited = inputsVisited.get(source);
      if (visited == null) {
        path.push(source);
      } else if (visited <= source.inputs().size()) {
        throw source.blame(new Refusal("it depends on its own output"));
      }
    }
    return order;
  }
}
