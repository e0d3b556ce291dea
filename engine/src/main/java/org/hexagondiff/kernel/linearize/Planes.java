package org.hexagondiff.kernel.linearize;

/**
 * The difference planes of any activation, for beta = 1, over the first {@code length} slots of
 * padded arrays. A side is 1 for the upper plane and -1 for the lower.
 *
 * <p>With {@code d = y - x}, the difference is {@code q * d}, where q is the mean slope from x to
 * y. The range of q gives a plane in d alone. Where d keeps its sign, let e be its end nearest to
 * zero. The part {@code q * e} can then use a line of the derivative instead, whose mean is its
 * value at {@code (x + y) / 2}. The plane leans in this way if that makes it tighter at the centre.
 */
public interface Planes {
  /** Fills all of a plane but its weights. It holds in exact arithmetic. */
  void fit(double side, Gbounds sides, Slopes slopes, Plane plane, int length);

  /** Sets the weights, by comparing a plane with the lines of both networks. */
  void weigh(double side, Gbounds sides, Lines first, Lines second, Plane plane, int length);
}
