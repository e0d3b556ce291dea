package org.hexagondiff.eval;

/**
 * Limits that hold for every neuron of a tensor computed in doubles. They are coarse, but cost
 * nothing beside the values.
 *
 * @param size on the size of a computed value
 * @param error on its distance from the real one; infinite or NaN if there is none
 */
record Drift(double size, double error) {
  static final Drift UNKNOWN = new Drift(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);

  static Drift of(Enclosure tensor) {
    double size = 0;
    double error = 0;
    for (int j = 0; j < tensor.size(); j++) {
      size = Math.max(size, Math.abs(tensor.values()[j]));
      error = Math.max(error, tensor.errors()[j]);
    }
    return new Drift(size, error);
  }
}
