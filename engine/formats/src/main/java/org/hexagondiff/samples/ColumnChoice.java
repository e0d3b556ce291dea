package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.hexagondiff.graph.Refusal;

/**
 * Which columns of a table hold its values.
 *
 * @param kept their positions
 * @param width how many cells a row has
 * @param leftOut the others, for a person
 * @param text those that are left out only because they hold no numbers
 */
record ColumnChoice(List<Integer> kept, int width, List<String> leftOut, List<Integer> text) {
  /** What pandas and R call an index when they read one back, and so write the next time. */
  private static final Pattern INDEX = Pattern.compile("|Unnamed: \\d+|\\.\\.\\.1");

  /** These may name an input too, so they are left out only if the model has no room for them. */
  private static final Set<String> NO_INPUT =
      Set.of("index", "id", "row", "rowname", "sample", "name", "label", "target", "class");

  private static final Pattern SUMMARY = Pattern.compile("(?i)(grand )?totals?:?|sum|mean|average");

  /** Keeps all but the first {@code margin} columns. */
  static ColumnChoice after(int margin, int width) {
    List<Integer> kept = new ArrayList<>();
    for (int column = margin; column < width; column++) {
      kept.add(column);
    }
    return new ColumnChoice(
        kept, width, margin == 0 ? List.of() : List.of("the index column"), List.of());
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
        leftOut.add("the column " + CellText.quoted(header.get(column)));
      } else {
        kept.add(column);
      }
    }
    return kept.size() == wanted ? new ColumnChoice(kept, header.size(), leftOut, List.of()) : all;
  }

  /** Leaves out the columns that start with text, if exactly the wanted number then remains. */
  ColumnChoice withoutText(List<String> header, List<String> row, int wanted) {
    List<Integer> numeric = new ArrayList<>();
    List<Integer> words = new ArrayList<>();
    List<String> names = new ArrayList<>(leftOut);
    for (int column : kept) {
      if (column < row.size() && CellText.isText(row.get(column))) {
        words.add(column);
        names.add("the column " + CellText.quoted(header.get(column)));
      } else {
        numeric.add(column);
      }
    }
    return numeric.size() == wanted ? new ColumnChoice(numeric, width, names, words) : this;
  }

  /** Refuses a row whose cells that are left out show it to be no sample, or a column no text. */
  void check(NumberLines.Row row) {
    List<String> cells = row.cells();
    for (int column : text) {
      if (column < cells.size() && CellText.isNumber(cells.get(column))) {
        throw new Refusal(
            row
                + ", column "
                + (column + 1)
                + " is a number, but the column starts with text; remove any label column");
      }
    }
    if (kept.get(0) > 0 && SUMMARY.matcher(cells.get(0)).matches()) {
      throw new Refusal(
          row
              + " looks like a summary, "
              + CellText.quoted(cells.get(0))
              + "; delete it, or rename it if it is a sample");
    }
  }
}
