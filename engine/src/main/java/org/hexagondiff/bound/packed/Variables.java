package org.hexagondiff.bound.packed;

/**
 * The live neurons of a layer in packed order, each as two deviations from an origin: that of the
 * first network's value {@code x}, and that of the difference {@code y - beta * x}. Packed rows are
 * linear in these deviations, so what they lose to rounding shrinks with the box and with the
 * difference.
 */
final class Variables {
  /** The slot of each, or the neuron of a tensor that both networks share. */
  final int[] index;

  final double[] xOrigin;
  final double[] dOrigin;

  /** The most that each deviates. */
  final double[] xRadius;

  final double[] dRadius;
  int count;

  Variables(int most) {
    index = new int[most];
    xOrigin = new double[most];
    dOrigin = new double[most];
    xRadius = new double[most];
    dRadius = new double[most];
  }
}
