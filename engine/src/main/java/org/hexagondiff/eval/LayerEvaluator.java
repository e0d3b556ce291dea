package org.hexagondiff.eval;

import java.util.BitSet;

/**
 * Everything that is computed of one layer at one point. Arrays of arrays are indexed by tensor.
 * For one thread.
 */
interface LayerEvaluator {
  /** Writes the layer's values, in doubles. */
  void forward(double[][] values, double[] out);

  /** Adds the gradient that {@code out}, the layer's own, induces on the tensors that it reads. */
  void backward(double[][] values, double[] out, double[][] gradients, double softness);

  /** Adds the tensors whose values {@link #backward} reads. */
  default void recall(BitSet tensors) {}

  /** Whether the layer's own array may be that of a tensor that it reads. */
  default boolean worksInPlace() {
    return false;
  }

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

  /** The same, but it may charge roundings that do not happen. */
  default Enclosure encloseQuickly(Enclosure[] tensors, int size) {
    return encloseAll(tensors, size);
  }

  /** Limits on what {@link #forward} has just written, where the layer knows cheap ones. */
  default Drift drift(double[][] values, double[] out, Drift[] drifts) {
    return Drift.UNKNOWN;
  }

  /**
   * Writes what a float32 runtime might compute. Only an affine layer takes the last rounding to
   * float32.
   */
  default void imitate(double[][] values, Float32Run run, double[] out) {
    forward(values, out);
  }

  /** Whether the layer has steps. */
  boolean jumps();
}
