package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.hexagondiff.graph.Refusal;

/** Finds the columns of a table that hold its values. */
final class Columns {
  /** What pandas and R call an index when they read one back, and so write the next time. */
  private static final Pattern INDEX = Pattern.compile("|Unnamed: \\d+|\\.\\.\\.1");

  /** These may name an input too, so they are left out only if the model has no room for them. */
  private static final Set<String> NO_INPUT =
      Set.of("index", "id", "row", "rowname", "sample", "name", "label", "target", "class");

  private static final List<String> LOW = List.of("low", "lower", "min");
  private static final List<String> HIGH = List.of("high", "upper", "max");

  private Columns() {}

  static List<Integer> from(int start, int end) {
    List<Integer> columns = new ArrayList<>();
    for (int column = start; column < end; column++) {
      columns.add(column);
    }
    return columns;
  }

  /** Returns how many columns at the start of a header are an index. */
  static int margin(List<String> header) {
    int margin = 0;
    while (margin < header.size() && INDEX.matcher(header.get(margin)).matches()) {
      margin++;
    }
    return margin;
  }

  /** Leaves out an index, and also labels, text or both if the wanted number then remains. */
  static List<Integer> values(List<String> header, List<String> row, int wanted) {
    List<Integer> all = from(margin(header), header.size());
    List<Integer> unlabelled = new ArrayList<>();
    List<Integer> numeric = new ArrayList<>();
    for (int column : all) {
      if (!NO_INPUT.contains(header.get(column).toLowerCase(Locale.ROOT))) {
        unlabelled.add(column);
      }
      if (column >= row.size() || !CellText.isText(row.get(column))) {
        numeric.add(column);
      }
    }
    List<Integer> both = new ArrayList<>(numeric);
    both.retainAll(Set.copyOf(unlabelled));
    for (List<Integer> choice : List.of(both, numeric)) {
      if (choice.size() == wanted && wanted > 0) {
        return choice;
      }
    }
    return all;
  }

  /** Returns the columns of the lower and the upper limits. */
  static List<Integer> limits(List<String> header) {
    return List.of(named(header, LOW), named(header, HIGH));
  }

  static boolean namesALimit(List<String> header) {
    return header.stream().anyMatch(name -> LOW.contains(name.toLowerCase(Locale.ROOT)));
  }

  private static int named(List<String> header, List<String> names) {
    List<Integer> found = from(0, header.size());
    found.removeIf(column -> !names.contains(header.get(column).toLowerCase(Locale.ROOT)));
    if (found.size() != 1) {
      throw new Refusal(
          ("the header has " + (found.isEmpty() ? "no column" : "two columns") + " named '")
              + (names.get(0) + "' or the like; it needs low and high"));
    }
    return found.get(0);
  }
}
