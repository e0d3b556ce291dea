package org.hexagondiff.graph;

/**
 * A condition on a tensor under which a masked entry, which the graph leaves out, can never count.
 * Where it fails, the graph need not be the model's function, so nothing is concluded there.
 *
 * @param size what no neuron may exceed
 * @param masks identifies what was left out: those layers, or what the model makes of a NaN
 */
public record Ceiling(double size, String masks) {
  public static final Ceiling NONE = new Ceiling(Double.POSITIVE_INFINITY, "");

  public boolean isSet() {
    return size < Double.POSITIVE_INFINITY;
  }

  /** Both conditions. */
  Ceiling and(Ceiling other) {
    return new Ceiling(
        Math.min(size, other.size), new Derivation("both").with(masks).with(other.masks).finish());
  }
}
