package org.hexagondiff.kernel.product;

/**
 * The linear algebra of back-substitution. A block of rows lies across the vector lanes: each
 * neuron has a <em>strip</em> of {@code lanes} coefficients, one per row and {@linkplain
 * Width#padded padded}, somewhere in one array. Strips and weights are reached through index lists,
 * so dead neurons and everything outside a receptive field cost nothing, and no weight is ever
 * copied.
 */
public interface Products {
  /** {@link #multiply} may overwrite this many strips past the ones that it is asked for. */
  int SPARE_STRIPS = 3;

  /**
   * Writes {@code outers} adjacent strips from {@code target} on. Strip {@code n} is the sum over
   * {@code k < inners} of {@code weights[outer[n] + inner[k]]} times the strip at {@code
   * sources[k]}.
   */
  void multiply(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      int target,
      int lanes);

  /**
   * Adds to each row's constant the most that its coefficients can make of neurons that lie within
   * {@code radius} of {@code centre}. Neuron {@code neurons[k]} has its strip at {@code
   * sources[k]}.
   */
  void maximise(
      double[] strips,
      int[] sources,
      int[] neurons,
      int count,
      double[] centre,
      double[] radius,
      double[] constants,
      int lanes);

  /** Sets the strip at {@code to} to a multiple of the one at {@code from}. */
  void scale(double[] strips, int from, double factor, int to, int lanes);

  /** Adds a multiple of the strip at {@code from} to the one at {@code to}. */
  void addScaled(double[] strips, int from, double factor, int to, int lanes);
}
