package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.samples.NumberLines.Row;
import org.jspecify.annotations.Nullable;

/**
 * Which input each row of a table is for, where it has a row for each of the inputs' values. A cell
 * beside the row's numbers says so, or else a comment after them or on the lines above.
 */
final class RowNames {
  private final InputNames names;
  private final int size;
  private final List<String> labels = new ArrayList<>();

  /** The input that a comment since the last row has named, or nothing. */
  private String announced = "";

  /** A comment that lists inputs in another order than the model's. */
  private @Nullable Row reordering;

  RowNames(InputNames names, int size) {
    this.names = names;
    this.size = size;
  }

  void comment(Row row, String text) {
    if (labels.size() > size) {
      return;
    }
    List<String> mentioned = names.mentioned(text);
    if (mentioned.size() > 1 && !names.areInOrder(mentioned)) {
      reordering = row;
    }
    String label = label(text);
    announced = label.isEmpty() || mentioned.size() > 1 ? announced : label;
  }

  /** Takes the next row's cells that hold no values. */
  void row(List<String> others) {
    String name = "";
    String remark = "";
    for (int k = 0; k < others.size() && labels.size() < size; k++) {
      String cell = others.get(k);
      name = !names.knows(name) && names.suggests(cell) ? cell : name;
      remark = remark.isEmpty() ? label(cell) : remark;
    }
    if (labels.size() <= size) {
      labels.add(!name.isEmpty() ? name : !remark.isEmpty() ? remark : announced);
    }
    announced = "";
  }

  /** A name within other words is no label to reorder by, but must stand in its input's place. */
  private String label(String remark) {
    String text = remark.replaceFirst("^[#\\s]+", "");
    if (names.suggests(text)) {
      return text;
    }
    List<String> mentioned = names.mentioned(text);
    return mentioned.size() == 1 ? mentioned.get(0) + " ..." : "";
  }

  /** Returns a column with a value for each row, in the inputs' order. */
  NumberArray ordered(NumberArray column) {
    if (names.places(labels).isEmpty()) {
      if (reordering != null) {
        throw new Refusal(
            reordering + " lists the inputs in another order than the model; name each row");
      }
      if (!announced.isEmpty() && labels.get(0).isEmpty()) {
        throw new Refusal(
            "a comment below the last row names an input; put names above their rows");
      }
    }
    return names.ordered(column, labels);
  }
}
