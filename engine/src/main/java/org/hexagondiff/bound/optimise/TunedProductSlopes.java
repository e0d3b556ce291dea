package org.hexagondiff.bound.optimise;

import java.util.Arrays;
import org.hexagondiff.bound.stage.ProductSlopes;

/** A block's slopes, which start flat. Later sweeps of the block reach the same neurons. */
final class TunedProductSlopes implements ProductSlopes {
  private static final int UNSEEN = -1;

  private final Adam adam;
  private final int[] firsts;
  private double[] state = {};
  private int rows;
  private int count;

  TunedProductSlopes(int tensors, Adam adam) {
    this.adam = adam;
    firsts = new int[tensors];
  }

  void start(int rows) {
    this.rows = rows;
    count = 0;
    Arrays.fill(firsts, UNSEEN);
  }

  @Override
  public int first(int tensor, int neurons) {
    if (firsts[tensor] == UNSEEN) {
      firsts[tensor] = count;
      count += neurons * rows;
      if (count * Adam.PARAMETER > state.length) {
        state = Arrays.copyOf(state, 2 * count * Adam.PARAMETER);
      }
      Arrays.fill(state, firsts[tensor] * Adam.PARAMETER, count * Adam.PARAMETER, 0);
    }
    return firsts[tensor];
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public double get(int slope) {
    return state[slope * Adam.PARAMETER];
  }

  @Override
  public void descend(int slope, double gradient) {
    adam.descend(state, slope * Adam.PARAMETER, gradient, 2, -1, 1);
  }
}
