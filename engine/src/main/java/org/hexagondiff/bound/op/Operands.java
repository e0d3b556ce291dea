package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Strips;

/** One thread's scratch for the lists that {@link Strips#giveProducts} takes. */
@SuppressWarnings("ArrayRecordComponent")
record Operands(int[] takers, int[] outer, int[] inner, int[] sources) {
  Operands(int widest) {
    this(new int[widest], new int[widest], new int[widest], new int[widest]);
  }

  void give(Strips strips, int tensor, double[] weights, int outers, int inners) {
    strips.giveProducts(tensor, takers, weights, outer, outers, inner, sources, inners);
  }
}
