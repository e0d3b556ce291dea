package org.hexagondiff.diff;

import java.util.Objects;
import org.hexagondiff.diff.WeightComparison.Side;
import org.hexagondiff.graph.Numbers;
import org.jspecify.annotations.Nullable;

/** A scale and a shift for each channel that a linear step reads, which can be folded into it. */
final class InputScales {
  private final Weights weights;
  private final double[] scales;
  private final double[] shifts;

  private InputScales(Weights weights) {
    this.weights = weights;
    scales = new double[weights.window.inputChannels()];
    shifts = new double[scales.length];
  }

  /** Null if they vary within a channel, or if the padding would have to be shifted too. */
  static @Nullable InputScales of(Step step) {
    InputScales found = new InputScales(Objects.requireNonNull(step.weights));
    int positions = found.weights.window.inputPositions();
    Row row = new Row();
    for (int j = 0; j < step.rows(0); j++) {
      row.read(step, 0, j);
      int channel = j / positions;
      if (j % positions == 0) {
        found.scales[channel] = row.factors[0];
        found.shifts[channel] = row.shift.sum;
      }
      if (row.count != 1
          || row.factors[0] != found.scales[channel]
          || row.shift.sum != found.shifts[channel]) {
        return null;
      }
    }
    return found.shifts() && found.weights.isPadded() ? null : found;
  }

  boolean shifts() {
    for (double shift : shifts) {
      if (shift != 0) {
        return true;
      }
    }
    return false;
  }

  /** The weights with the scales folded in. */
  Side weights() {
    double[] scaled = new double[weights.values.length()];
    for (int k = 0; k < scaled.length; k++) {
      scaled[k] = weights.values.at(k) * scales[weights.inputOf(k)];
    }
    return new Side(Numbers.of(scaled), weights.gains);
  }

  void foldShifts() {
    weights.foldShifts(shifts);
  }
}
