package org.hexagondiff.tensor;

import java.util.List;

/** Makes the names in a file fit for a one-line message. */
public final class Names {
  private static final int LONGEST = 120;

  /** Converters join the names of all that they fuse, and want them back whole. */
  private static final int LONGEST_NODE = 4096;

  private Names() {}

  /** The name by which results tell a node. */
  public static String ofNode(String name) {
    return clean(name, LONGEST_NODE);
  }

  public static String clean(String name) {
    return clean(name, LONGEST);
  }

  private static String clean(String name, int longest) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < name.length(); i += Character.charCount(name.codePointAt(i))) {
      if (i >= longest) {
        return text.append("...").toString();
      }
      int c = name.codePointAt(i);
      text.appendCodePoint(Character.isISOControl(c) || c == 0x2028 || c == 0x2029 ? '?' : c);
    }
    return text.toString();
  }

  public static String quoted(String name) {
    return "'" + clean(name) + "'";
  }

  /** Quotes the first few names and counts the rest. */
  public static String list(List<String> names, int shown) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < Math.min(shown, names.size()); i++) {
      text.append(i == 0 ? "" : ", ").append(quoted(names.get(i)));
    }
    return names.size() > shown
        ? text + " and " + (names.size() - shown) + " more"
        : text.toString();
  }
}
