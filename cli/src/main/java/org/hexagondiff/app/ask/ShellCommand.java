package org.hexagondiff.app.ask;

import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Writes a request as a line for a POSIX shell. */
final class ShellCommand {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  private ShellCommand() {}

  static String spell(String command, Flags flags) {
    StringJoiner line = new StringJoiner(" ").add("hexagondiff").add(command);
    for (String name : flags.names()) {
      for (String text : flags.texts(name)) {
        if (name.startsWith("-")) {
          line.add(name);
        }
        if (!text.isEmpty()) {
          line.add(PLAIN.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'");
        }
      }
    }
    return line.toString();
  }
}
