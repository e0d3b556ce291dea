package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.graph.Layer;

/** Rounding to the multiples of a step. */
final class QuantizeOperator extends RoundingOperator {
  private final double[] steps;

  QuantizeOperator(int tensor, Layer.Quantize layer, Layout layout) {
    super(tensor, layer, layout);
    steps = layer.steps();
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    Range source = state.ranges[input];
    for (int j = 0; j < size; j++) {
      double step = steps[j];
      double least = Math.ceil(Math.nextDown(Math.nextDown(source.lower[j] / step) - 0.5));
      double most = Math.floor(Math.nextUp(Math.nextUp(source.upper[j] / step) + 0.5));
      rounded(state, j, least * step, most * step, least == most, 0.5 * step);
    }
  }
}
