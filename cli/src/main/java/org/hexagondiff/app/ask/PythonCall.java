package org.hexagondiff.app.ask;

import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** Writes a request as a call of the Python package. */
final class PythonCall {
  private static final Set<String> FILES =
      Set.of("SPEC", "--around", "--along", "--radii", "--ranges");
  private static final Set<String> WORDS = Set.of("--norm", "--arithmetic", "--scores", "--of");

  private PythonCall() {}

  static String spell(String command, Flags flags) {
    StringJoiner call = new StringJoiner(", ", "pair." + command + "(", ")");
    for (String name : flags.names()) {
      String keyword =
          name.replace("--top-1", "top1")
              .replace("--", "")
              .replace('-', '_')
              .toLowerCase(Locale.ROOT);
      call.add(keyword + "=" + value(name, keyword, flags.text(name).orElseThrow()));
    }
    return call.toString();
  }

  private static String value(String name, String keyword, String text) {
    if (text.isEmpty()) {
      return "True";
    }
    // An array goes under its keyword, which stands for the caller's variable.
    if (WORDS.contains(name) || (FILES.contains(name) && !text.equals(keyword))) {
      return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
    return name.equals("--clip") ? "(" + text.replace(",", ", ") + ")" : text;
  }
}
