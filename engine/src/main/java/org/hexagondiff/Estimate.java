package org.hexagondiff;

import java.util.OptionalDouble;

/**
 * What bounding a region would need, where that does not fit the heap or the time limit. Both
 * figures are estimates on the low side.
 *
 * @param seconds the time, unless memory ruled it out first
 * @param bytes the heap, for one thread
 * @param share the largest region that is expected to fit: a shift, or the region's own few
 *     parameters, with this share of its size. At 0 that is the sample alone.
 */
public record Estimate(OptionalDouble seconds, long bytes, double share) {}
