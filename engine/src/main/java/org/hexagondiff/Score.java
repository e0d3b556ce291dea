package org.hexagondiff;

/**
 * What two networks give one class at one input.
 *
 * @param label the class's label, or else its index
 * @param first its score in the first network; NaN if that has no such class
 * @param second the same in the second
 * @param firstPicks whether the first network picks it
 * @param secondPicks whether the second does
 */
public record Score(
    String label, double first, double second, boolean firstPicks, boolean secondPicks) {}
