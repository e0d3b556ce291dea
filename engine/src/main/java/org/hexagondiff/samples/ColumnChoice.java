package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which columns of a table hold its values.
 *
 * @param kept their positions
 * @param width how many cells a row has
 * @param leftOut the others, for a person
 */
record ColumnChoice(List<Integer> kept, int width, List<String> leftOut) {
  /** What pandas and R call an index when they read one back, and so write the next time. */
  private static final Pattern INDEX = Pattern.compile("|Unnamed: \\d+|\\.\\.\\.1");

  /** These may name an input too, so they are left out only if the model has no room for them. */
  private static final Set<String> NO_INPUT =
      Set.of("index", "id", "row", "rowname", "sample", "name", "label", "target", "class");

  /** Keeps all but the first {@code margin} columns. */
  static ColumnChoice after(int margin, int width) {
    List<Integer> kept = new ArrayList<>();
    for (int column = margin; column < width; column++) {
      kept.add(column);
    }
    return new ColumnChoice(kept, width, margin == 0 ? List.of() : List.of("the index column"));
  }

  /** Returns how many columns at the start of a header are an index. */
  static int margin(List<String> header) {
    int margin = 0;
    while (margin < header.size() && INDEX.matcher(header.get(margin)).matches()) {
      margin++;
    }
    return margin;
  }

  /** Leaves out an index, and also labels if exactly the wanted number of columns then remains. */
  static ColumnChoice of(List<String> header, int wanted) {
    ColumnChoice all = after(margin(header), header.size());
    List<Integer> kept = new ArrayList<>();
    List<String> leftOut = new ArrayList<>(all.leftOut);
    for (int column : all.kept) {
      if (NO_INPUT.contains(header.get(column).toLowerCase(Locale.ROOT))) {
        leftOut.add("the column " + Cells.quoted(header.get(column)));
      } else {
        kept.add(column);
      }
    }
    return kept.size() == wanted ? new ColumnChoice(kept, header.size(), leftOut) : all;
  }
}
