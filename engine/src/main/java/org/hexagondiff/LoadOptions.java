package org.hexagondiff;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.model.Choices;
import org.jspecify.annotations.Nullable;

/** Which of a model's inputs vary, and which outputs count. Immutable, and equal if alike. */
public final class LoadOptions {
  private static final LoadOptions DEFAULTS = new LoadOptions(Choices.NONE);

  final Choices choices;

  private LoadOptions(Choices choices) {
    this.choices = choices;
  }

  /** {@return options under which all inputs vary, and all float outputs are compared} */
  public static LoadOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Reads one output alone.
   *
   * @param name the output's name
   * @return the changed options
   */
  public LoadOptions withOutput(String name) {
    return new LoadOptions(new Choices(name, choices.fixed(), choices.shapes()));
  }

  /**
   * Holds an input constant, such as a mask or token ids.
   *
   * @param name the input's name
   * @param values its flat, row-major values. They are copied, and rounded to a float input's type.
   * @return the changed options
   */
  public LoadOptions withFixed(String name, double[] values) {
    List<Double> copy = Arrays.stream(values).boxed().toList();
    return new LoadOptions(
        new Choices(choices.output(), with(choices.fixed(), name, copy), choices.shapes()));
  }

  /**
   * Gives an input's dynamic axes their sizes, and so all axes that have the same names.
   *
   * @param name the input's name
   * @param shape all its dimensions
   * @return the changed options
   * @throws InvalidInputException if a dimension is not positive
   */
  public LoadOptions withShape(String name, List<Integer> shape) {
    if (shape.stream().anyMatch(size -> size < 1)) {
      throw new InvalidInputException("the shape " + shape + " of " + name + " has an empty axis");
    }
    return new LoadOptions(
        new Choices(
            choices.output(), choices.fixed(), with(choices.shapes(), name, List.copyOf(shape))));
  }

  private static <T> Map<String, T> with(Map<String, T> known, String name, T value) {
    Map<String, T> all = new HashMap<>(known);
    all.put(name, value);
    return Map.copyOf(all);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LoadOptions options && choices.equals(options.choices);
  }

  @Override
  public int hashCode() {
    return choices.hashCode();
  }
}
