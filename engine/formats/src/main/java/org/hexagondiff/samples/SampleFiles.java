package org.hexagondiff.samples;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.hexagondiff.graph.Refusal;

/** Reads NumPy's files by the ends of their names, and any other as CSV. */
public final class SampleFiles {
  private static final int FEWEST_NUMBERED = 3;

  private SampleFiles() {}

  /**
   * Reads samples for a model.
   *
   * @param inputs the shape of each free input by name, in the model's order
   * @param rounding where a decimal goes that is no double
   */
  public static SampleRows read(
      Path file, Map<String, List<Integer>> inputs, RoundingMode rounding, Consumer<String> notes)
      throws IOException {
    if (endsWith(file, ".npz")) {
      return NpzArchive.read(file, inputs, notes);
    }
    List<Integer> shape = Layouts.joinedShape(inputs);
    int size = (int) Layouts.size(shape);
    if (endsWith(file, ".npy")) {
      return NpyArray.samples(NpyArray.map(file), shape);
    }
    NumberTable table = NumberTable.read(file, size, rounding, notes);
    List<double[]> rows = table.rows();
    int width = rows.get(0).length;
    if (width == size) {
      requireOrder(table.names(), List.copyOf(inputs.keySet()));
      return new SampleRows.InMemory(rows);
    }
    if (width == size + 1 && isNumbered(rows)) {
      notes.accept("leaving out the first column, which numbers the rows");
      rows.replaceAll(row -> Arrays.copyOfRange(row, 1, row.length));
      return new SampleRows.InMemory(rows);
    }
    boolean column = width == 1 && rows.size() == size;
    if (!column && !Layouts.squeeze(shape).equals(List.of(rows.size(), width))) {
      throw table.wrongWidth();
    }
    notes.accept("its " + rows.size() + " lines are taken as one sample");
    return new SampleRows.InMemory(List.of(Layouts.joined(rows)));
  }

  /** Reads all the numbers of a .npy or CSV file, row-major. */
  public static double[] values(Path file) throws IOException {
    if (endsWith(file, ".npz")) {
      throw new Refusal("an .npz archive; save one array with numpy.save");
    }
    return endsWith(file, ".npy")
        ? NpyArray.whole(NpyArray.map(file)).get(0)
        : Layouts.joined(NumberTable.read(file, 0, RoundingMode.HALF_EVEN, note -> {}).rows());
  }

  /** Columns go by their places, so names that say otherwise are a mistake. */
  private static void requireOrder(List<String> columns, List<String> inputs) {
    if (!columns.equals(inputs) && columns.size() == inputs.size() && columns.containsAll(inputs)) {
      throw new Refusal(
          "the columns are named after the inputs, but must be in their order: "
              + CellText.quoted(inputs));
    }
  }

  /** Returns whether the first column counts up from 0 or 1, over too many rows for chance. */
  private static boolean isNumbered(List<double[]> rows) {
    double start = rows.get(0)[0];
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i)[0] != start + i) {
        return false;
      }
    }
    return rows.size() >= FEWEST_NUMBERED && (start == 0 || start == 1);
  }

  private static boolean endsWith(Path file, String suffix) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
  }
}
