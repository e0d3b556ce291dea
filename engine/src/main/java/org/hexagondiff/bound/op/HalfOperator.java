package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Layer;

/** Rounding to float16, whose step grows with the value. */
final class HalfOperator extends RoundingOperator {
  private final boolean optional;

  HalfOperator(int tensor, Layer.Half layer, Layout layout) {
    super(tensor, layer, layout);
    optional = !layer.doubt().isEmpty();
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    tightener.range(input);
    Range source = state.ranges[input];
    for (int j = 0; j < size; j++) {
      double magnitude = source.magnitude(j) + noise.at(source.magnitude(j));
      state.require(magnitude < Float16.OVERFLOW);
      double least = Float16.round(source.lower[j]);
      double most = Float16.round(source.upper[j]);
      if (optional) {
        least = Math.min(least, source.lower[j]);
        most = Math.max(most, source.upper[j]);
      }
      double halfStep = Math.scalb(1.0, Math.max(Math.getExponent(magnitude), -14) - 11);
      rounded(state, j, least, most, least == most, halfStep);
    }
  }
}
