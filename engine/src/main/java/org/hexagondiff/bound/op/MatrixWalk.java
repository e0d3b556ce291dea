package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;

/** Takes strips between a product and one of its factors, with fixed numbers for the other. */
record MatrixWalk(Layer.Product layer) {
  /**
   * Adds to the left factor's strips those of the outputs, times {@code weights} in place of the
   * right factor.
   *
   * @param at where each output's strip starts
   * @param skipped the outputs that do not count
   */
  void toLeft(Rows rows, int[] at, boolean[] skipped, Factor left, double[] weights) {
    int columns = layer.columns();
    if (columns == 1 && layer.inner() == 1) {
      scaleToLeft(rows, at, skipped, left, weights);
      return;
    }
    for (int output = 0; output < layer.size(); output += columns) {
      int count = gather(rows.operands, at, skipped, output, 1, columns, 1);
      if (count > 0) {
        give(
            rows,
            count,
            left,
            layer.firstLeft(output),
            1,
            weights,
            layer.firstRight(output),
            columns);
      }
    }
  }

  /** Each output is the left factor's neuron in its own place times a scale, as in a gate. */
  private void scaleToLeft(Rows rows, int[] at, boolean[] skipped, Factor left, double[] scales) {
    Strips strips = rows.strips;
    for (int matrix = 0, output = 0; matrix < layer.batch(); matrix++) {
      double scale = scales[matrix];
      for (int end = output + layer.rows(); output < end; output++) {
        if (at[output] != Strips.ABSENT
            && !skipped[output]
            && left.radius[output] > 0
            && scale != 0) {
          strips.add(left.tensor, output, scale, at[output]);
          rows.work += strips.lanes;
        }
      }
    }
  }

  /** The same for the right factor. */
  void toRight(Rows rows, int[] at, boolean[] skipped, Factor right, double[] weights) {
    int columns = layer.columns();
    for (int matrix = 0; matrix < layer.size(); matrix += layer.rows() * columns) {
      for (int output = matrix; output < matrix + columns; output++) {
        int count =
            gather(rows.operands, at, skipped, output, columns, layer.rows(), layer.inner());
        if (count > 0) {
          give(
              rows,
              count,
              right,
              layer.firstRight(output),
              columns,
              weights,
              layer.firstLeft(output),
              1);
        }
      }
    }
  }

  private int gather(
      Operands operands,
      int[] at,
      boolean[] skipped,
      int first,
      int step,
      int length,
      int weightStep) {
    int count = 0;
    for (int n = 0, output = first; n < length; n++, output += step) {
      if (at[output] != Strips.ABSENT && !skipped[output]) {
        operands.inner()[count] = n * weightStep;
        operands.sources()[count++] = at[output];
      }
    }
    return count;
  }

  private void give(
      Rows rows,
      int count,
      Factor taker,
      int first,
      int step,
      double[] weights,
      int weight,
      int weightStep) {
    Operands operands = rows.operands;
    int live = 0;
    for (int k = 0; k < layer.inner(); k++) {
      if (taker.radius[first + k * step] > 0) {
        operands.takers()[live] = first + k * step;
        operands.outer()[live++] = weight + k * weightStep;
      }
    }
    Strips strips = rows.strips;
    if (count == 1) {
      for (int k = 0; k < live; k++) {
        double factor = weights[operands.outer()[k] + operands.inner()[0]];
        if (factor != 0) {
          strips.add(taker.tensor, operands.takers()[k], factor, operands.sources()[0]);
        }
      }
    } else if (live > 0) {
      operands.give(strips, taker.tensor, weights, live, count);
    }
    rows.work += (long) live * count * strips.lanes;
  }

  /** A new strip: an output's sum of the left factor's values times {@code weights}. */
  int fromLeft(PeakValues peak, int output, Factor left, double[] weights) {
    return sum(
        peak, left, layer.firstLeft(output), 1, weights, layer.firstRight(output), layer.columns());
  }

  int fromRight(PeakValues peak, int output, Factor right, double[] weights) {
    return sum(
        peak,
        right,
        layer.firstRight(output),
        layer.columns(),
        weights,
        layer.firstLeft(output),
        1);
  }

  private int sum(
      PeakValues peak,
      Factor factor,
      int first,
      int step,
      double[] weights,
      int weight,
      int weightStep) {
    Strips values = peak.values;
    Operands operands = peak.operands;
    int count = 0;
    for (int k = 0; k < layer.inner(); k++) {
      int start = values.at[factor.tensor][first + k * step];
      if (start != Strips.ABSENT && factor.radius[first + k * step] > 0) {
        operands.inner()[count] = k * weightStep;
        operands.sources()[count++] = start;
      }
    }
    int target = values.allocate(1);
    operands.outer()[0] = weight;
    Kernels.products()
        .multiply(
            weights,
            operands.outer(),
            1,
            operands.inner(),
            operands.sources(),
            count,
            values.data,
            target,
            values.lanes);
    return target;
  }
}
