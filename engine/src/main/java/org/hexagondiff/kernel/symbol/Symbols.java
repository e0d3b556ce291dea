package org.hexagondiff.kernel.symbol;

/**
 * Combines strips that hold one neuron's coefficients on a batch of {@link #BATCH} symbols. The
 * strips that are read and those that are written do not overlap.
 */
public interface Symbols {
  int BATCH = 16;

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
      double[] from,
      double[] to,
      int target);

  /**
   * For each term {@code k} from {@code first} up to {@code end}, adds {@code weights[k]} times the
   * strip at {@code source + reads[k]} to the one at {@code target + writes[k]}.
   */
  void scatter(
      double[] weights,
      int[] reads,
      int[] writes,
      int first,
      int end,
      double[] from,
      int source,
      double[] to,
      int target);

  /** Adds the sizes of the numbers of some adjacent strips to as many {@code sums}. */
  void addSizes(double[] from, int source, int length, double[] sums);
}
