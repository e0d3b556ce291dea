package org.hexagondiff.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a model's ends.
 *
 * @param output the only output to read, or null for all
 * @param fixed the flat values of the inputs that are held constant
 * @param shapes the dimensions of inputs with dynamic axes
 */
public record Choices(
    @Nullable String output, Map<String, List<Double>> fixed, Map<String, List<Integer>> shapes) {
  public static final Choices NONE = new Choices(null, Map.of(), Map.of());
}
