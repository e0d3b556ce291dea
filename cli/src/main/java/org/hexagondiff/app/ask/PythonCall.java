package org.hexagondiff.app.ask;

import java.util.StringJoiner;

/** Writes a request as a call of the Python package. */
final class PythonCall {

  private PythonCall() {}

  static String spell(String command, Flags flags) {
    StringJoiner call = new StringJoiner(", ", "pair." + command + "(", ")");
    for (String name : flags.names()) {
      Option option = Option.ofFlag(name);
      call.add(option.title + "=" + value(option, flags.text(name).orElseThrow()));
    }
    return call.toString();
  }

  private static String value(Option option, String text) {
    String quoted = '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    return switch (option.kind) {
      case SWITCH -> "True";
      case NUMBER -> text;
      case LIMITS -> "(" + text.replace(",", ", ") + ")";
      // An array goes under its keyword, which stands for the caller's variable.
      default -> text.equals(option.title) ? text : quoted;
    };
  }
}
