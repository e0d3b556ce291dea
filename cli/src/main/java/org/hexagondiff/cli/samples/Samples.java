package org.hexagondiff.cli.samples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.hexagondiff.InvalidInputException;

/** One or more inputs of a network. Thread safe. */
public sealed interface Samples permits CsvSamples, NpySamples {
  /** Returns how many there are. */
  int count();

  /** Returns one of them, flat and row-major, in a new array. */
  double[] get(int sample);

  /** Reads a NumPy file if the name ends in {@code .npy}, and CSV otherwise. */
  static Samples read(Path file, List<Integer> inputShape, Consumer<String> notes)
      throws IOException {
    String name = file.toString().toLowerCase(Locale.ROOT);
    try {
      if (Files.isDirectory(file)) {
        throw new InvalidInputException("this is a folder, not a .npy or CSV file");
      }
      if (name.endsWith(".npz")) {
        throw new InvalidInputException("an .npz archive; save one array with numpy.save");
      }
      Samples samples =
          name.endsWith(".npy")
              ? NpySamples.read(file, inputShape)
              : CsvSamples.read(
                  file, (int) Shapes.size(inputShape), note -> notes.accept(file + ": " + note));
      if (samples.count() == 0) {
        throw new InvalidInputException("there are no samples");
      }
      return samples;
    } catch (InvalidInputException e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }
}
