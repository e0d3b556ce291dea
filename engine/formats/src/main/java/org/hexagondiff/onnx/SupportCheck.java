package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Names;

/** Finds every node that cannot be lowered, so that one message names them all. */
final class SupportCheck {
  private static final int NODES_SHOWN = 3;
  private static final int KINDS_SHOWN = 100;

  private SupportCheck() {}

  static void requireSupported(List<Step> steps, Set<String> inputs) {
    Map<String, List<String>> refused = new LinkedHashMap<>();
    Set<String> varying = new HashSet<>(inputs);
    Map<String, List<Step>> readers = new HashMap<>();
    for (Step step : steps) {
      step.inputs()
          .forEach(name -> readers.computeIfAbsent(name, unused -> new ArrayList<>()).add(step));
    }
    for (Step step : steps) {
      OnnxOperator operator = step.operator();
      Set<Integer> operands = new HashSet<>();
      for (int i = 0; i < step.inputs().size(); i++) {
        if (varying.contains(step.inputs().get(i))
            && (operator == null || operator.readsValuesOf(i))) {
          operands.add(i);
        }
      }
      if (!operands.isEmpty()) {
        varying.addAll(step.outputs());
        varying.remove("");
      }
      String why = operator == null ? hint(step.kind()) : operator.objection(operands);
      if (step.kind().equals("IsNaN")
          && !Collections.disjoint(step.inputs(), varying)
          && !isGuard(step, readers)) {
        why = "other than in Where(IsNaN(x), y, x)";
      }
      for (String words : why == null ? Settings.objections(step) : List.of(why)) {
        String what = (Names.clean(step.kind()) + " " + words).strip();
        refused.computeIfAbsent(what, unused -> new ArrayList<>()).add(step.name());
      }
    }
    if (!refused.isEmpty()) {
      throw new Refusal(message(refused));
    }
  }

  /**
   * IsNaN is read as false. That is safe where the tensor itself is then passed on, since no proof
   * holds if it may leave a function's domain.
   */
  private static boolean isGuard(Step test, Map<String, List<Step>> readers) {
    return test.outputs().stream()
        .flatMap(name -> readers.getOrDefault(name, List.of()).stream())
        .allMatch(
            reader ->
                reader.kind().equals("Where")
                    && reader.inputs().size() == 3
                    && reader.inputs().get(2).equals(test.inputs().get(0)));
  }

  private static String hint(String kind) {
    if (kind.startsWith("com.microsoft.nchwc.")) {
      return "in a layout for one CPU, which onnxruntime's level 'extended' avoids";
    }
    return "";
  }

  private static String message(Map<String, List<String>> refused) {
    List<String> parts = new ArrayList<>();
    for (Map.Entry<String, List<String>> entry : refused.entrySet()) {
      if (parts.size() == KINDS_SHOWN) {
        parts.add("and " + (refused.size() - KINDS_SHOWN) + " more");
        break;
      }
      List<String> nodes = entry.getValue();
      String label = nodes.size() == 1 ? " (node " : " (nodes ";
      parts.add(entry.getKey() + label + Names.list(nodes, NODES_SHOWN) + ")");
    }
    return (parts.size() == 1 ? "unsupported operator: " : "unsupported operators: ")
        + String.join("; ", parts);
  }
}
