package org.hexagondiff;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How far around a sample a property holds: up to one radius for certain, and not at another.
 *
 * @param proved the largest radius proved, unless not even the sample itself was
 * @param refuted the smallest radius with a counterexample, if one was found
 * @param counterexample the one at that radius
 * @param points every radius that was tried, in rising order
 * @param widest the proof at the largest radius, or else the call at the sample itself
 * @param subproblems how many were bounded in all
 * @param seconds how long the search took
 */
public record Reach(
    OptionalDouble proved,
    OptionalDouble refuted,
    Optional<Witness> counterexample,
    List<Point> points,
    Result widest,
    long subproblems,
    double seconds) {
  /**
   * What is known at one radius, from the calls at it and from those at the others.
   *
   * @param radius the radius, shift or scale
   * @param verdict whether the property holds there
   * @param bound the proven limit of the difference, if there is one
   * @param found the largest difference seen, if any input was tried
   */
  public record Point(double radius, Verdict verdict, OptionalDouble bound, OptionalDouble found) {}
}
