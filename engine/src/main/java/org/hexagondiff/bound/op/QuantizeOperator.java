package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitBoundary;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.linearize.Gbounds;

/**
 * Rounding to the multiples of a step. Its stage bounds the rounded values, and keeps those slots
 * in which a split or an ancestor knows more than the input's range tells.
 */
final class QuantizeOperator extends RoundingOperator {
  /** With more undecided neurons than this, deciding some of them gains too little. */
  private static final int FEW = 256;

  /** A neuron whose interval holds more values is not worth rows, and not worth a split. */
  private static final int VALUES_FOR_ROWS = 32;

  private static final int VALUES_FOR_SPLITS = 4;

  private final Layer.Quantize layer;
  private final double[] steps;
  private final Stage stage;

  QuantizeOperator(int tensor, Layer.Quantize layer, Layout layout) {
    super(tensor, layer, layout);
    this.layer = layer;
    steps = layer.steps();
    stage = layout.valueStage(tensor, input, new SplitBoundary.Grid(input, steps));
  }

  @Override
  void prepare(PassState state) {
    super.prepare(state);
    state.stages[stage.index] = new StageBounds(stage);
  }

  @Override
  public Pass enclose(PassState state, Tightener tightener) {
    Range source = state.ranges[input];
    StageBounds bounds = state.stages[stage.index];
    // The list of kept slots is free until the ranges are found.
    int undecided = 0;
    for (int j = 0; j < size && undecided <= FEW && state.layout.runtime.isExact(); j++) {
      double spread = most(source, j) - least(source, j);
      if (spread > 0 && spread < VALUES_FOR_ROWS) {
        bounds.relaxed[undecided++] = j;
      }
    }
    int rows = undecided > FEW || state.layout.hasExactIntervals(input) ? 0 : undecided;
    if (tightener.neurons(stage, input, bounds.relaxed, rows) == Pass.EMPTY) {
      return Pass.EMPTY;
    }
    for (int k = 0; k < rows; k++) {
      bounds.measured[bounds.relaxed[k]] = true;
    }
    findRanges(state, tightener);
    for (int j = 0; j < size; j++) {
      if (bounds.gbounds.lx[j] > bounds.gbounds.ux[j]) {
        return Pass.EMPTY;
      }
    }
    return state.outcome();
  }

  private double reach(Range source, int j) {
    return layer.reach(j, source.lower[j], source.upper[j]);
  }

  private double least(Range source, int j) {
    return Math.ceil(Math.nextDown(Math.nextDown(source.lower[j] / steps[j]) - reach(source, j)));
  }

  private double most(Range source, int j) {
    return Math.floor(Math.nextUp(Math.nextUp(source.upper[j] / steps[j]) + reach(source, j)));
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    Range source = state.ranges[input];
    StageBounds bounds = state.stages[stage.index];
    Gbounds g = bounds.gbounds;
    bounds.relaxedCount = 0;
    for (int j = 0; j < size; j++) {
      double step = steps[j];
      double least = least(source, j);
      double most = most(source, j);
      if (state.layout.runtime.isExact() && Math.max(-least, most) < SplitBoundary.Grid.FARTHEST) {
        // Gbounds end a quarter or half of a step off the grid, so these quotients round safely.
        double knownLeast = Math.ceil(g.lx[j] / step);
        double knownMost = Math.floor(g.ux[j] / step);
        if (knownLeast > least || knownMost < most || bounds.measured[j]) {
          bounds.relaxed[bounds.relaxedCount++] = j;
        }
        least = Math.max(least, knownLeast);
        most = Math.min(most, knownMost);
        g.lx[j] = (least - 0.25) * step;
        g.ux[j] = (most + 0.25) * step;
      }
      rounded(state, j, least * step, most * step, least == most, reach(source, j) * step);
    }
  }

  /** A neuron loses its noise once it has one value left. */
  @Override
  void offerSplits(PeakValues peak, int row, SplitChoice choice) {
    StageBounds bounds = peak.state.stages[stage.index];
    Gbounds g = bounds.gbounds;
    int undecided = 0;
    for (int k = 0; k < peak.coefficients.counts[tensor]; k++) {
      undecided += peak.state.ranges[tensor].pinned[peak.coefficients.neurons[tensor][k]] ? 0 : 1;
    }
    for (int k = 0; undecided <= FEW && k < peak.coefficients.counts[tensor]; k++) {
      int j = peak.coefficients.neurons[tensor][k];
      double least = Math.ceil(g.lx[j] / steps[j]);
      double spread = Math.floor(g.ux[j] / steps[j]) - least;
      if (spread > 0 && spread < VALUES_FOR_SPLITS) {
        double gap = Math.abs(peak.coefficients.get(tensor, j, row)) * 0.5 * steps[j] / spread;
        double point = (least + Math.floor((spread - 1) / 2) + 0.5) * steps[j];
        choice.offer(bounds, j, Split.Axis.X, point, gap, gap, spread * steps[j], 1);
      }
    }
  }
}
