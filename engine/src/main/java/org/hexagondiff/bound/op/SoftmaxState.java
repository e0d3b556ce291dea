package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.graph.Layer;

/**
 * A softmax's tangent in the subproblem at hand. With weights {@code w} that are the softmax of a
 * centre {@code c}, the <em>deviation</em> of a score is {@code v = (x - c) - w . (x - c)}. Then
 * each output is exactly {@code w * exp(v) / (1 + s)}, where {@code s} is the weighted sum of
 * {@code exp(v) - 1 - v}, and a shift of all scores together costs nothing.
 */
final class SoftmaxState {
  /** A score further below the best has a weight that could underflow. */
  private static final double FLOOR = 600;

  /** Up to this deviation, the weighted sum of the exponentials is finite. */
  private static final double CEILING = 700;

  final int input;
  final double[] weights;

  /** {@code c - w . c}, and the sizes of its terms. */
  final double[] shift;

  final double[] shiftSize;

  /** The range of each deviation. */
  final double[] lower;

  final double[] upper;

  /** The most that {@code exp(v) - 1 - v} reaches. */
  final double[] curvature;

  /** For each group, the most that {@code s} reaches. */
  final double[] excess;

  private final int[] starts;
  private final double gamma;

  SoftmaxState(Layer.Softmax layer, double gamma) {
    this.gamma = gamma;
    input = layer.input();
    starts = layer.starts();
    weights = new double[layer.size()];
    shift = new double[layer.size()];
    shiftSize = new double[layer.size()];
    lower = new double[layer.size()];
    upper = new double[layer.size()];
    curvature = new double[layer.size()];
    excess = new double[starts.length - 1];
  }

  /** Puts the centre in the middle of the scores' ranges. */
  void centre(Range scores) {
    for (int group = 0; group < excess.length; group++) {
      int from = starts[group];
      int to = starts[group + 1];
      double best = Double.NEGATIVE_INFINITY;
      for (int j = from; j < to; j++) {
        shift[j] = 0.5 * (scores.lower[j] + scores.upper[j]);
        best = Math.max(best, shift[j]);
      }
      double total = 0;
      for (int j = from; j < to; j++) {
        shift[j] = Math.max(shift[j] - best, -FLOOR);
        weights[j] = Math.exp(shift[j]);
        total += weights[j];
      }
      double mean = 0;
      for (int j = from; j < to; j++) {
        weights[j] /= total;
        mean += weights[j] * shift[j];
      }
      for (int j = from; j < to; j++) {
        shiftSize[j] = -shift[j] - mean;
        shift[j] -= mean;
      }
    }
  }

  /** Adds a multiple of a score less its group's weighted mean to a form. */
  void addCentred(Form form, double sign, int group, int neuron) {
    form.plus(sign, input, neuron);
    for (int j = starts[group]; j < starts[group + 1]; j++) {
      form.plus(-sign * weights[j], input, j);
    }
  }

  /** Turns the ranges of the centred scores into those of the deviations. */
  void subtractShifts() {
    for (int group = 0; group < excess.length; group++) {
      double sum = 0;
      for (int j = starts[group]; j < starts[group + 1]; j++) {
        double error = gamma * (shiftSize[j] + Range.magnitude(lower[j], upper[j])) + Rounding.TINY;
        lower[j] -= shift[j] + error;
        upper[j] -= shift[j] - error;
        curvature[j] = Math.max(curvature(lower[j]), curvature(upper[j]));
        sum += weights[j] * curvature[j];
      }
      excess[group] = sum + gamma * sum + Rounding.TINY;
    }
  }

  private double curvature(double v) {
    double rise = Math.expm1(v);
    return rise - v + gamma * (Math.abs(rise) + Math.abs(v));
  }

  /** Sets the range of a group's outputs. An overflow leaves a side at 0 or 1. */
  void enclose(int group, Range out) {
    int from = starts[group];
    int to = starts[group + 1];
    // Each neuron's range first holds the sums of the terms before it, so that nothing cancels.
    double least = 0;
    double most = 0;
    for (int j = from; j < to; j++) {
      out.lower[j] = most;
      out.upper[j] = least;
      least += leastTerm(j);
      most += mostTerm(j);
    }
    least = 0;
    most = 0;
    for (int j = to - 1; j >= from; j--) {
      double low = leastTerm(j);
      double high = mostTerm(j);
      double below = low / Math.min(low + out.lower[j] + most, 1 + excess[group]);
      double above = high / Math.max(high + out.upper[j] + least, 1);
      below -= gamma * below + Rounding.TINY;
      above += gamma * above;
      out.lower[j] = below > 0 && below <= 1 ? below : 0;
      out.upper[j] = above < 1 ? above : 1;
      least += low;
      most += high;
    }
  }

  /** A lower limit on {@code w * exp(v)}. An overflow here would make the other outputs zero. */
  private double leastTerm(int j) {
    return weights[j] * Math.exp(Math.min(lower[j], CEILING));
  }

  private double mostTerm(int j) {
    return upper[j] <= CEILING
        ? weights[j] * Math.exp(upper[j]) + Rounding.TINY
        : Double.POSITIVE_INFINITY;
  }
}
