package org.hexagondiff;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.model.Outline;
import org.hexagondiff.onnx.OnnxReader;
import org.hexagondiff.tflite.TfliteReader;

/** A model that {@link Diff} is to read, in a file or in memory. */
public final class ModelSource {
  private final String name;
  private final Supplier<Outline.Source> opener;

  private ModelSource(String name, Supplier<Outline.Source> opener) {
    this.name = name;
    this.opener = opener;
  }

  /**
   * Names a file, which is not read yet.
   *
   * @param file the model, as {@link Network#load(Path)} takes it
   * @return the source
   */
  public static ModelSource of(Path file) {
    return new ModelSource(
        file.toString(),
        () -> TfliteReader.takes(file) ? TfliteReader.of(file) : OnnxReader.open(file));
  }

  /**
   * Takes a serialised model, which must hold its own weights.
   *
   * @param name what messages call it
   * @param bytes the model; it is not copied
   * @return the source
   */
  public static ModelSource of(String name, byte[] bytes) {
    return new ModelSource(
        name, () -> TfliteReader.takes(bytes) ? TfliteReader.of(bytes) : OnnxReader.open(bytes));
  }

  Outline.Source open() {
    Outline.Source file = naming(opener);
    return new Outline.Source() {
      @Override
      public List<DeclaredInput> inputs() {
        return file.inputs();
      }

      @Override
      public Outline read(Choices choices, Map<String, List<Integer>> usual) {
        return naming(() -> file.read(choices, usual));
      }
    };
  }

  /** Does some reading, and puts this model's name before a refusal. */
  private <T> T naming(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (Refusal | OutOfMemoryError failure) {
      throw InvalidInputException.unreadable(name, failure);
    }
  }
}
