package org.hexagondiff.pair;

/**
 * Two non-linear layers of one kind whose neurons are bounded together. The second directly follows
 * the first in the pair's order, and does not read it.
 *
 * @param first the tensor of the first network's layer
 * @param partners for each of its neurons, a distinct neuron of the second layer, or -1. Softmaxes
 *     and matrix products have the same wiring, and each partner is in the same place.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Twin(int first, int[] partners) {
  public int second() {
    return first + 1;
  }
}
