package org.hexagondiff.onnx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * When the standard defined each operator, and its defaults. By these, two nodes that are not
 * lowered are known to be alike across opsets, and where a converter spells a default out.
 */
final class Definitions {
  private static final int LAST_OPSET = 26;
  private static final Map<String, List<Definition>> ALL = load();

  /** An operator as defined from an opset on. A default is written as its attribute's text. */
  record Definition(long since, Map<String, String> defaults) {}

  private Definitions() {}

  /** The definition that holds in an opset; for an unknown operator, one of that opset alone. */
  static Definition of(String kind, long opset) {
    Definition found = new Definition(opset, Map.of());
    for (Definition definition : ALL.getOrDefault(kind, List.of())) {
      found = definition.since <= opset && opset <= LAST_OPSET ? definition : found;
    }
    return found;
  }

  private static Map<String, List<Definition>> load() {
    String text;
    try (InputStream in = Definitions.class.getResourceAsStream("definitions.txt")) {
      text = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, List<Definition>> all = new HashMap<>();
    for (String line : text.lines().skip(1).toList()) {
      String[] words = line.split("[ =]", -1);
      Map<String, String> defaults = new HashMap<>();
      for (int k = 2; k < words.length; k += 2) {
        boolean real = words[k + 1].matches("-?\\d+[.e].*");
        defaults.put(words[k], real ? Float.valueOf(words[k + 1]).toString() : words[k + 1]);
      }
      for (String since : words[1].split(",", -1)) {
        all.computeIfAbsent(words[0], unused -> new ArrayList<>())
            .add(new Definition(Long.parseLong(since), defaults));
      }
    }
    return all;
  }
}
