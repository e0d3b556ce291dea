package org.hexagondiff.app.report.html;

/** Builds markup from templates whose arguments are always escaped, so that names stay text. */
final class Html {
  private static final String HOLE = "{}";

  private final StringBuilder markup = new StringBuilder();

  /** Appends the template with each {@code {}} filled by the next argument, as text unless Html. */
  Html add(String template, Object... arguments) {
    int from = 0;
    for (Object argument : arguments) {
      int hole = template.indexOf(HOLE, from);
      markup.append(template, from, hole);
      markup.append(argument instanceof Html html ? html.markup : escape(argument.toString()));
      from = hole + HOLE.length();
    }
    markup.append(template, from, template.length()).append('\n');
    return this;
  }

  @Override
  public String toString() {
    return markup.toString();
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
