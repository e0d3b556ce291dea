package org.hexagondiff.eval;

/**
 * Everything that is computed of one layer at one point. Arrays of arrays are indexed by tensor.
 * For one thread.
 */
interface LayerEvaluator {
  /** Writes the layer's values, in doubles. */
  void forward(double[][] values, double[] out);

  /** Adds the gradient that {@code out}, the layer's own, induces on the tensors that it reads. */
  void backward(double[][] values, double[] out, double[][] gradients, double softness);

  /** Encloses a neuron's real value, charging only the roundings that happen. */
  void enclose(Enclosure[] tensors, Enclosure out, int neuron);

  /** Encloses all its neurons. Whatever depends on an overflow is not finite. */
  default Enclosure encloseAll(Enclosure[] tensors, int size) {
    Enclosure out = new Enclosure(size);
    for (int j = 0; j < size; j++) {
      enclose(tensors, out, j);
      if (!out.isFinite(j)) {
        out.errors()[j] = Double.NaN;
      }
    }
    return out;
  }

  /** Limits on what {@link #forward} has just written, where the layer knows cheap ones. */
  default Drift drift(double[][] values, Drift[] drifts) {
    return Drift.UNKNOWN;
  }

  /** Writes what a float32 runtime might compute, before the last rounding to float32. */
  default void imitate(double[][] values, Float32Run run, double[] out) {
    forward(values, out);
  }

  /** Whether the layer has steps. */
  boolean jumps();
}
