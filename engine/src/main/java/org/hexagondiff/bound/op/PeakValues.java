package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Cuts;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.SplitChoice;

/**
 * The forward pass of the gradient: from the corner where each row attains its bound, it computes
 * the value that the relaxations give every neuron that the row has reached. Nothing here needs to
 * be sound, as it only guides the choices of the next sweep.
 */
public final class PeakValues {
  final PassState state;
  final Tuner tuner;
  final Strips coefficients;
  final Strips values;
  final ConvolutionValues convolutions;
  final LoneRow lone;

  final Operands operands;
  final int[][] uncancelled;
  int rows;

  private final Cuts cuts;
  private final double[] peak;

  public PeakValues(Rows swept, Tuner tuner) {
    state = swept.state;
    this.tuner = tuner;
    coefficients = swept.strips;
    cuts = swept.cuts;
    lone = swept.lone;
    Layout layout = state.layout;
    operands = swept.operands;
    uncancelled = swept.uncancelled;
    convolutions = new ConvolutionValues(layout.widest, operands);
    peak = new double[layout.sizes[0]];
    values = new Strips(layout.sizes);
  }

  /** Computes the values for the block that was swept last, which has so many rows. */
  public void run(int count) {
    rows = count;
    values.clear(count);
    for (Operator operator : state.layout.operators) {
      operator.evaluate(this);
    }
  }

  /** Offers every operator's splits for a row of the last run. */
  public void offerSplits(int row, SplitChoice choice) {
    for (Operator operator : state.layout.operators) {
      operator.offerSplits(this, row, choice);
    }
  }

  /** The value of a form that was added to the row. */
  public double value(Form form, int row) {
    double value = form.constant;
    for (int k = 0; k < form.terms; k++) {
      value += form.coefficients[k] * values.get(form.tensors[k], form.neurons[k], row);
    }
    return value;
  }

  void moveWithinCuts() {
    for (int row = 0; row < rows && !cuts.isEmpty(); row++) {
      cuts.peak(coefficients, row, peak);
      for (int k = 0; k < values.counts[0]; k++) {
        values.data[values.starts[0][k] + row] = peak[values.neurons[0][k]];
      }
    }
  }

  /** Adds a multiple of an earlier neuron's value to a neuron's. */
  void add(int tensor, int neuron, double weight, int input, int column) {
    int start = values.at[input][column];
    if (start != Strips.ABSENT) {
      values.add(tensor, neuron, weight, start);
    }
  }

  /** Moves a neuron's value by so much, in the direction that raises each row. */
  void addNoise(int tensor, int neuron, double noise) {
    int start = values.claim(tensor, neuron);
    for (int row = 0; row < rows; row++) {
      values.data[start + row] += Math.copySign(noise, coefficients.get(tensor, neuron, row));
    }
  }

  /** Adds its range's offset to each neuron of a tensor that has coefficients. */
  void addOffsets(int tensor) {
    double[] offsets = state.ranges[tensor].offset;
    for (int k = 0; k < coefficients.counts[tensor]; k++) {
      int neuron = coefficients.neurons[tensor][k];
      int start = values.claim(tensor, neuron);
      double[] data = values.data;
      for (int row = 0; row < rows; row++) {
        data[start + row] += offsets[neuron];
      }
    }
  }
}
