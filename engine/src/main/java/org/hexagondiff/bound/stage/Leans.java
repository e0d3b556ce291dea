package org.hexagondiff.bound.stage;

/** The free slopes of products' remainders: one for each row and neuron, between -1 and 1. */
public interface Leans {
  /** The number of the first lean of a tensor, of which the block has reached so many neurons. */
  int first(int tensor, int neurons);

  /** The rows of the block, which is how far the leans of two neurons are apart. */
  int rows();

  double get(int lean);

  /** Moves a lean downhill. */
  void descend(int lean, double gradient);
}
