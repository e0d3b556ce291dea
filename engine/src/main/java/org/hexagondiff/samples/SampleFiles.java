package org.hexagondiff.samples;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.hexagondiff.graph.Refusal;

/** Reads NumPy's files by the ends of their names, and any other as CSV. */
public final class SampleFiles {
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
    int size = 0;
    for (List<Integer> shape : inputs.values()) {
      size += (int) Layouts.size(shape);
    }
    List<Integer> shape = inputs.size() == 1 ? inputs.values().iterator().next() : List.of(size);
    if (endsWith(file, ".npy")) {
      return NpyArray.samples(NpyArray.map(file), shape);
    }
    NumberTable table = NumberTable.read(file, size, rounding, notes);
    List<double[]> rows = table.rows();
    int width = rows.get(0).length;
    if (width == size) {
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

  private static boolean endsWith(Path file, String suffix) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
  }
}
