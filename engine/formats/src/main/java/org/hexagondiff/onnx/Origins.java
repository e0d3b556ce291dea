package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;

/** Follows each constant back to the stored tensors that it is made of. */
final class Origins {
  private static final int MOST = 8;

  private final Map<String, List<String>> origins = new HashMap<>();
  private final Map<String, Integer> sizes = new HashMap<>();

  /** Notes a constant that is computed from these stored tensors, or is stored itself if none. */
  void note(String name, Constant constant, List<String> from) {
    // Shapes and indices are not weights.
    if (constant.type() != ElementType.INT64) {
      origins.put(name, from.isEmpty() ? List.of(name) : from);
      sizes.put(name, constant.size());
    }
  }

  /** The largest stored tensors behind these inputs, in falling order of size. */
  List<String> of(List<String> inputs) {
    List<String> names = new ArrayList<>();
    for (String input : inputs) {
      for (String name : origins.getOrDefault(input, List.of())) {
        int at = names.size();
        while (at > 0 && sizes.getOrDefault(names.get(at - 1), 0) < sizes.getOrDefault(name, 0)) {
          at--;
        }
        if (at < MOST && !names.contains(name)) {
          names.add(at, name);
        }
      }
    }
    return List.copyOf(names.subList(0, Math.min(MOST, names.size())));
  }
}
