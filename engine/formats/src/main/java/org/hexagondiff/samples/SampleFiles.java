package org.hexagondiff.samples;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.ModelPort;
import org.jspecify.annotations.Nullable;

/** Reads NumPy's files by the ends of their names, and any other as CSV. */
public final class SampleFiles {
  private static final int FEWEST_NUMBERED = 3;

  private SampleFiles() {}

  /**
   * Reads samples for the free ones of a model's inputs. A decimal that is no double is rounded as
   * given.
   */
  public static SampleRows read(
      Path file, List<ModelPort> inputs, RoundingMode rounding, Consumer<String> notes)
      throws IOException {
    if (endsWith(file, ".npz")) {
      Map<String, ByteBuffer> arrays =
          NumpyFiles.npz(
              file,
              name ->
                  inputs.stream()
                      .anyMatch(
                          port ->
                              port.use() == ModelPort.Use.FREE
                                  && ModelPort.stem(port.name()).equals(ModelPort.stem(name))));
      return SampleRows.of(
          arrays.keySet(),
          name -> NumpyFiles.only(Objects.requireNonNull(arrays.get(name))),
          inputs,
          notes);
    }
    if (endsWith(file, ".npy")) {
      return SampleRows.of(NumpyFiles.all(NumpyFiles.npy(file)), inputs);
    }
    ModelPort input = SampleRows.joined(inputs);
    Table table = new Table(input.size(), inputs, rounding, notes);
    NumberArray values = table.read(file);
    int rows = values.shape().get(0);
    int width = values.shape().get(1);
    if (width == input.size() + 1 && isNumbered(values, rows, width)) {
      notes.accept("leaving out the first column, which numbers the rows");
      values = values.picked(width, Columns.from(1, width));
    } else if (width != input.size()) {
      boolean column = width == 1 && rows == input.size();
      if (!column && !Layouts.squeeze(input.shape()).equals(values.shape())) {
        throw table.wrongWidth();
      }
      notes.accept("its " + rows + " lines are taken as one sample");
      values = column ? table.byRowNames(values) : values;
    }
    return SampleRows.of(List.of(values), inputs);
  }

  /** Reads a row for each value of the inputs, and returns the lower corner and the upper. */
  public static double[][] ranges(Path file, List<ModelPort> inputs) throws IOException {
    Table table = new Table(2, inputs, null, note -> {});
    NumberArray limits = table.read(file);
    int size = SampleRows.joined(inputs).size();
    if (limits.shape().get(1) != 2) {
      throw table.wrongWidth();
    }
    if (limits.shape().get(0) != size) {
      throw new Refusal(
          ("the model has " + size + " inputs and needs a row for each, but there are ")
              + limits.shape().get(0));
    }
    return new double[][] {
      table.byRowNames(limits.picked(2, List.of(0))).values(),
      table.byRowNames(limits.picked(2, List.of(1))).values()
    };
  }

  /** Reads the one array of a .npy or CSV file. A line or a column of a table is flat. */
  public static Choices.Fixed fixed(String input, Path file) throws IOException {
    if (endsWith(file, ".npz")) {
      throw new Refusal("an .npz archive; save one array with numpy.save");
    }
    if (endsWith(file, ".npy")) {
      NumberArray array = NumpyFiles.only(NumpyFiles.npy(file));
      return Choices.Fixed.of(array.values(), array.shape(), List.of(), null);
    }
    List<String> notes = new ArrayList<>();
    Table table =
        new Table(
            0, List.of(), RoundingMode.HALF_EVEN, note -> notes.add(file + ": " + note + "."));
    NumberArray array = table.read(file);
    array = table.byColumnNames(array, input);
    String doubt = array.shape().get(0) > 1 ? table.doubt() : null;
    return Choices.Fixed.of(
        array.values(),
        array.shape().contains(1) ? List.of(array.size()) : array.shape(),
        notes,
        doubt == null ? null : file + ": " + doubt);
  }

  /** Returns the shapes of a NumPy file's arrays by their names, without reading their values. */
  public static Map<String, List<Integer>> shapes(Path file) throws IOException {
    Map<String, @Nullable List<Integer>> shapes = new TreeMap<>();
    if (endsWith(file, ".npy")) {
      shapes.put("", NumpyFiles.shape(Files.newInputStream(file)));
    } else if (endsWith(file, ".npz")) {
      try (ZipFile zip = new ZipFile(file.toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          shapes.put(NumpyFiles.name(entry), NumpyFiles.shape(zip.getInputStream(entry)));
        }
      }
    }
    shapes.values().removeIf(Objects::isNull);
    return shapes;
  }

  /** Returns whether the first column counts up from 0 or 1, over too many rows for chance. */
  private static boolean isNumbered(NumberArray values, int rows, int width) {
    double start = values.get(0);
    for (int i = 0; i < rows; i++) {
      if (values.get(i * width) != start + i) {
        return false;
      }
    }
    return rows >= FEWEST_NUMBERED && (start == 0 || start == 1);
  }

  private static boolean endsWith(Path file, String suffix) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
  }
}
