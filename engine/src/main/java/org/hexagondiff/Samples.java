package org.hexagondiff;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.SampledInputs;
import org.hexagondiff.samples.NumberArray;
import org.hexagondiff.samples.SampleFiles;
import org.hexagondiff.samples.SampleRows;

/**
 * One or more inputs of a network, each flat and row-major. Immutable. The readers take {@code
 * .npy} and {@code .npz} files by their names and any other as CSV, and throw {@link
 * InvalidInputException} for one that is unreadable, ambiguous or does not fit the network.
 */
public final class Samples {
  private final SampleRows rows;
  private final List<String> notes;
  private final int size;
  private final List<ModelPort> inputs;

  /** The columns that a {@link Neighbourhood} does not move. */
  final BitSet still;

  /** Whether the others are the move of an inner tensor. */
  final boolean inner;

  interface Reading<T> {
    T run() throws IOException;
  }

  private Samples(SampleRows rows, List<String> notes, Network network) {
    network.batchAxes.require(rows.count());
    size = network.inputSize();
    inputs = network.ownInputs();
    still = network.still();
    inner = network.varied().isPresent();
    this.rows = rows;
    this.notes = List.copyOf(notes);
  }

  /** Copies a row-major array that holds one sample, or several along its first or batch axis. */
  public static Samples of(double[] values, List<Integer> shape, Network network) {
    return of(values, shape, List.of(), network);
  }

  /**
   * The same for a table with a label for each column. Columns that are named after the network's
   * inputs go by their names, as those of a CSV file do.
   */
  public static Samples of(
      double[] values, List<Integer> shape, List<String> labels, Network network) {
    return cut(
        network,
        notes -> SampleRows.of(NumberArray.of(values, shape), labels, network.ownInputs(), notes));
  }

  /** Copies an array for each free input. Both maps go by the inputs' names. */
  public static Samples of(
      Map<String, double[]> values, Map<String, List<Integer>> shapes, Network network) {
    Function<String, NumberArray> arrays =
        name -> {
          double[] array = Objects.requireNonNull(values.get(name));
          return NumberArray.of(array, shapes.getOrDefault(name, List.of(array.length)));
        };
    return cut(
        network, notes -> SampleRows.of(values.keySet(), arrays, network.ownInputs(), notes));
  }

  private static Samples cut(Network network, Function<Consumer<String>, SampleRows> cutting) {
    List<String> notes = new ArrayList<>();
    try {
      return new Samples(cutting.apply(notes::add), notes, network);
    } catch (Refusal e) {
      throw new InvalidInputException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Reads samples, or directions, for a network. */
  public static Samples read(Path file, Network network) {
    return read(file, network, RoundingMode.HALF_EVEN);
  }

  private static Samples read(Path file, Network network, RoundingMode rounding) {
    List<String> notes = new ArrayList<>();
    List<ModelPort> inputs = network.ownInputs();
    Consumer<String> noting = note -> notes.add(file + ": " + note);
    return reading(
        file, () -> new Samples(SampleFiles.read(file, inputs, rounding, noting), notes, network));
  }

  /** Reads radii, laid out as samples are. Decimals round up. */
  public static Samples readRadii(Path file, Network network) {
    return read(file, network, RoundingMode.CEILING);
  }

  /** Reads a CSV file with each input's {@code low} and {@code high}. Decimals round outward. */
  public static Region readRanges(Path file, Network network) {
    double[][] corners = reading(file, () -> SampleFiles.ranges(file, network.ownInputs()));
    return Region.box(corners[0], corners[1]);
  }

  /**
   * Returns the shapes of a file's arrays, for {@link LoadOptions#withSampleShapes}. CSV has none.
   */
  public static Map<String, List<Integer>> shapes(Path file) {
    try {
      return SampleFiles.shapes(file);
    } catch (IOException reportedWhenItIsRead) {
      return Map.of();
    }
  }

  /** Returns how many there are. */
  public int count() {
    return rows.count();
  }

  /** Returns one of them, in a new array. The move of a varied tensor follows it, and is 0. */
  public double[] get(int sample) {
    return inner ? Arrays.copyOf(rows.get(sample), size) : rows.get(sample);
  }

  /** The same, if its integers are whole. */
  double[] checked(int sample) {
    double[] values = get(sample);
    try {
      SampledInputs.values(inputs, values);
    } catch (Refusal e) {
      throw new InvalidInputException(String.valueOf(e.getMessage()), e);
    }
    return values;
  }

  /** Returns them all, in new arrays. */
  public double[][] toArray() {
    double[][] all = new double[count()][];
    for (int sample = 0; sample < all.length; sample++) {
      all[sample] = get(sample);
    }
    return all;
  }

  /** Returns the only sample as a radius for each input, and refuses several. */
  public double[] asRadii() {
    if (count() > 1) {
      throw new InvalidInputException(
          "there are " + count() + " rows of radii, but one serves all samples");
    }
    return get(0);
  }

  /** Returns a line for a person on each part of the file that was left out or interpreted. */
  public List<String> notes() {
    return notes;
  }

  static <T> T reading(Path file, Reading<T> reading) {
    try {
      if (Files.isDirectory(file)) {
        throw new Refusal("this is a folder, not a .npy, .npz or CSV file");
      }
      return reading.run();
    } catch (Refusal e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    } catch (NoSuchFileException e) {
      throw new InvalidInputException(file + ": no such file or folder", e);
    } catch (AccessDeniedException e) {
      throw new InvalidInputException(file + ": permission denied", e);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": cannot be read: " + e.getMessage(), e);
    }
  }
}
