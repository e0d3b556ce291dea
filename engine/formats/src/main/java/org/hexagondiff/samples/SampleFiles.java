package org.hexagondiff.samples;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.ModelPort;

/** Reads NumPy's files by the ends of their names, and any other as CSV. */
public final class SampleFiles {
  private static final int FEWEST_NUMBERED = 3;

  private SampleFiles() {}

  /** Reads samples for a model's free inputs. A decimal that is no double is rounded as given. */
  public static SampleRows read(
      Path file, List<ModelPort> inputs, RoundingMode rounding, Consumer<String> notes)
      throws IOException {
    if (endsWith(file, ".npz")) {
      Map<String, ByteBuffer> arrays =
          NumpyFiles.npz(file, name -> inputs.stream().anyMatch(port -> port.name().equals(name)));
      return SampleRows.of(
          arrays.keySet(),
          name -> NumpyFiles.only(Objects.requireNonNull(arrays.get(name))),
          inputs,
          notes);
    }
    if (endsWith(file, ".npy")) {
      return SampleRows.of(NumpyFiles.only(NumpyFiles.npy(file)), inputs);
    }
    ModelPort input = SampleRows.joined(inputs);
    Table table = new Table(input.size(), rounding, notes);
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
    }
    return SampleRows.of(values, inputs);
  }

  /** Reads a row for each value of the inputs, and returns the lower corner and the upper. */
  public static double[][] ranges(Path file, List<ModelPort> inputs) throws IOException {
    Table table = new Table(2, null, note -> {});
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
      limits.picked(2, List.of(0)).values(), limits.picked(2, List.of(1)).values()
    };
  }

  /** Reads the one array of a .npy or CSV file. */
  public static NumberArray array(Path file) throws IOException {
    if (endsWith(file, ".npz")) {
      throw new Refusal("an .npz archive; save one array with numpy.save");
    }
    return endsWith(file, ".npy")
        ? NumpyFiles.only(NumpyFiles.npy(file))
        : new Table(0, RoundingMode.HALF_EVEN, note -> {}).read(file);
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
