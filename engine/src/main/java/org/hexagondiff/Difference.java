package org.hexagondiff;

import java.util.OptionalDouble;

/**
 * How far apart the networks can be at one output or layer: the truth lies between the two figures.
 *
 * @param name the output's index, or the layer's name in the first network
 * @param found the largest difference seen, if any input was tried
 * @param bound the proven limit over the whole region, if there is one
 */
public record Difference(String name, OptionalDouble found, OptionalDouble bound) {
  /** The interval of the larger of two differences. */
  Difference or(Difference other) {
    double none = Double.POSITIVE_INFINITY;
    return new Difference(
        name,
        Result.ifFinite(Math.max(found.orElse(-none), other.found.orElse(-none))),
        Result.ifFinite(Math.max(bound.orElse(none), other.bound.orElse(none))));
  }
}
