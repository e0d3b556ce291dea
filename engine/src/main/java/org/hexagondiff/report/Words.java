package org.hexagondiff.report;

import java.util.Locale;

/** Names and constants as they are printed. */
public final class Words {
  private Words() {}

  /** Returns a constant as the command line spells it, such as {@code subproblem-limit}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Replaces control characters, so that a name from a file stays text on one line. */
  public static String printable(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      if (Character.isISOControl(characters[i])) {
        characters[i] = ' ';
      }
    }
    return new String(characters);
  }
}
