package org.hexagondiff;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.samples.SampleFiles;
import org.jspecify.annotations.Nullable;

/** Which of a model's inputs vary, and which outputs count. Immutable, and equal if alike. */
public final class LoadOptions {
  private static final LoadOptions DEFAULTS =
      new LoadOptions(Choices.NONE, null, Options.defaults());

  final Choices choices;

  final @Nullable InferenceRuntime runtime;

  final Options limits;

  private LoadOptions(Choices choices, @Nullable InferenceRuntime runtime, Options limits) {
    this.choices = choices;
    this.runtime = runtime;
    this.limits = limits;
  }

  private LoadOptions with(Choices others) {
    return new LoadOptions(others, runtime, limits);
  }

  /** {@return options under which all inputs vary, and all float outputs are compared} */
  public static LoadOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Asks about one runtime alone. Otherwise a proof covers every runtime of the model's format.
   * With {@link #forPair}, a runtime of the other model's format is left to that model.
   *
   * @param only the runtime
   * @return the changed options
   */
  public LoadOptions withRuntime(InferenceRuntime only) {
    return new LoadOptions(choices, only, limits);
  }

  /**
   * Lets {@link Network#load} give up on a large model, with a {@link
   * java.util.concurrent.CancellationException}.
   *
   * @param limits of which the timeout and the cancellation count
   * @return the changed options
   */
  public LoadOptions withLimits(Options limits) {
    return new LoadOptions(choices, runtime, limits);
  }

  /**
   * Reads one output alone.
   *
   * @param name the output's name
   * @return the changed options
   */
  public LoadOptions withOutput(String name) {
    return with(choices.withOutput(name));
  }

  /**
   * Adds a move to an inner tensor, such as the embeddings. The move is the network's last input,
   * under the tensor's name. It is 0 in {@link Samples}, and a {@link Neighbourhood} of those moves
   * it alone.
   *
   * @param tensor the name of a node's output
   * @return the changed options
   */
  public LoadOptions withVaried(String tensor) {
    return with(choices.withVaried(tensor));
  }

  /**
   * Holds an input constant, such as a mask.
   *
   * @param name the input's name
   * @param values its flat, row-major values. They are copied, and rounded to a float input's type.
   * @return the changed options
   */
  public LoadOptions withFixed(String name, double[] values) {
    return withFixed(name, values, List.of(values.length));
  }

  /**
   * Holds an input at an array, whose shape gives the input's dynamic axes their sizes.
   *
   * @param name the input's name
   * @param values the array's row-major values, which are copied
   * @param shape the array's dimensions
   * @return the changed options
   * @throws InvalidInputException if the values do not fill that shape
   */
  public LoadOptions withFixed(String name, double[] values, List<Integer> shape) {
    if (values.length != Layouts.size(shape)) {
      throw new InvalidInputException(
          values.length + " values do not make an array of shape " + shape);
    }
    return withFixed(name, Choices.Fixed.of(values, shape, List.of(), null));
  }

  /**
   * Holds an input at the array in a file, which is read at once.
   *
   * @param name the input's name
   * @param file a {@code .npy} or CSV file
   * @return the changed options
   * @throws InvalidInputException if the file is unreadable or ambiguous
   */
  public LoadOptions withFixed(String name, Path file) {
    return withFixed(name, Samples.reading(file, () -> SampleFiles.fixed(name, file)));
  }

  private LoadOptions withFixed(String name, Choices.Fixed array) {
    Map<String, Choices.Fixed> fixed = with(choices.fixed(), name, array);
    return with(choices.withFixed(fixed));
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
    return with(choices.withShapes(with(choices.shapes(), name, List.copyOf(shape))));
  }

  /**
   * Sizes the dynamic axes that are still open, other than the batch, as the samples have them.
   *
   * @param shapes the shape of each array of samples by its name, as {@link Samples#shapes} gives
   * @return the changed options
   */
  public LoadOptions withSampleShapes(Map<String, List<Integer>> shapes) {
    Map<String, List<Integer>> copy = new HashMap<>(shapes);
    copy.replaceAll((name, shape) -> List.copyOf(shape));
    return with(choices.withSamples(copy));
  }

  /**
   * Gives the dynamic axes that nothing else sizes the lengths that they have in the other model,
   * so that a renamed input needs no shape of its own.
   *
   * @param first the pair's other network
   * @return the changed options
   */
  public LoadOptions withSizesOf(Network first) {
    return with(choices.withCounterparts(first.ownInputs()));
  }

  /**
   * Lets the same options serve both models of a pair, although one lacks an input that they name.
   * {@link NetworkPair#prepare} then refuses a name that neither has.
   *
   * @return the changed options
   */
  public LoadOptions forPair() {
    return with(choices.asForPair());
  }

  private static <T> Map<String, T> with(Map<String, T> known, String name, T value) {
    Map<String, T> all = new HashMap<>(known);
    all.put(name, value);
    return Map.copyOf(all);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LoadOptions options
        && choices.equals(options.choices)
        && runtime == options.runtime;
  }

  @Override
  public int hashCode() {
    return choices.hashCode();
  }
}
