package org.hexagondiff.bound.stage;

/** The free slopes of products' remainders: one for each row and neuron, between -1 and 1. */
public interface ProductSlopes {
  /** The number of the first slope of a tensor, of which the block has reached so many neurons. */
  int first(int tensor, int neurons);

  /** The rows of the block, which is how far the slopes of two neurons are apart. */
  int rows();

  double get(int slope);

  /** Moves a slope downhill. */
  void descend(int slope, double gradient);
}
