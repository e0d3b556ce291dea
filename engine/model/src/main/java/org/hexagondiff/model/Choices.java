package org.hexagondiff.model;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a model's ends.
 *
 * @param output the only output to read, or null for all
 * @param fixed the inputs that are held constant
 * @param shapes the dimensions of inputs with dynamic axes
 * @param samples the shapes of the arrays of samples, by their names
 * @param forPair whether a name may be that of an input which only the other model has
 * @param varied the inner tensor to which a move is added, or null
 * @param held one sample's values of the inputs that are {@link ModelPort#isSampled}
 * @param counterparts the other model's inputs, which size what nothing else does
 */
public record Choices(
    @Nullable String output,
    Map<String, Fixed> fixed,
    Map<String, List<Integer>> shapes,
    Map<String, List<Integer>> samples,
    boolean forPair,
    @Nullable String varied,
    Map<String, List<Double>> held,
    List<ModelPort> counterparts) {
  public static final Choices NONE =
      new Choices(null, Map.of(), Map.of(), Map.of(), false, null, Map.of(), List.of());

  /**
   * The row-major array at which an input is held.
   *
   * @param notes on what was left out of its file
   * @param doubt why its size cannot be relied on to size an axis, or null
   */
  public record Fixed(
      List<Double> values, List<Integer> shape, List<String> notes, @Nullable String doubt) {
    public static Fixed of(
        double[] values, List<Integer> shape, List<String> notes, @Nullable String doubt) {
      return new Fixed(
          Arrays.stream(values).boxed().toList(), List.copyOf(shape), List.copyOf(notes), doubt);
    }
  }

  /** Returns the inputs that are fixed or given a shape, in order of name. */
  public Set<String> inputs() {
    Set<String> names = new TreeSet<>(fixed.keySet());
    names.addAll(shapes.keySet());
    return names;
  }

  /** Returns the same choices with other shapes. */
  public Choices withShapes(Map<String, List<Integer>> others) {
    return new Choices(output, fixed, others, samples, forPair, varied, held, counterparts);
  }

  public Choices withOutput(String name) {
    return new Choices(name, fixed, shapes, samples, forPair, varied, held, counterparts);
  }

  public Choices withFixed(Map<String, Fixed> others) {
    return new Choices(output, others, shapes, samples, forPair, varied, held, counterparts);
  }

  public Choices withSamples(Map<String, List<Integer>> others) {
    return new Choices(output, fixed, shapes, others, forPair, varied, held, counterparts);
  }

  public Choices withCounterparts(List<ModelPort> inputs) {
    return new Choices(output, fixed, shapes, samples, forPair, varied, held, inputs);
  }

  public Choices asForPair() {
    return new Choices(output, fixed, shapes, samples, true, varied, held, counterparts);
  }

  public Choices withVaried(@Nullable String tensor) {
    return new Choices(output, fixed, shapes, samples, forPair, tensor, held, counterparts);
  }

  public Choices withHeld(Map<String, List<Double>> values) {
    return new Choices(output, fixed, shapes, samples, forPair, varied, values, counterparts);
  }
}
