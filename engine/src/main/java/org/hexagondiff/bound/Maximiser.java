package org.hexagondiff.bound;

import org.hexagondiff.graph.Layer;

/**
 * The forward pass of the gradient: from the corner where each row attains its bound, it computes
 * the value that the relaxations give every neuron that the row has reached. Nothing here needs to
 * be sound, as it only guides the choices of the next sweep.
 */
final class Maximiser {
  private final Plan plan;
  private final Range[] ranges;
  private final StageBounds[] stages;
  private final Strips coefficients;
  private final Fields fields;
  private final Cuts cuts;
  private final double[] peak;
  private final Strips values;
  private final int[] inner;
  private final int[] sources;
  private int rows;

  Maximiser(Plan plan, Range[] ranges, StageBounds[] stages, Rows swept) {
    this.plan = plan;
    this.ranges = ranges;
    this.stages = stages;
    coefficients = swept.strips;
    fields = new Fields(plan);
    cuts = swept.cuts;
    peak = new double[plan.layers[0].size()];
    values = new Strips(plan);
    inner = new int[plan.widest];
    sources = new int[plan.widest];
  }

  void run(int rows, Descent descent) {
    this.rows = rows;
    values.clear(rows);
    corners();
    if (!cuts.isEmpty()) {
      moveWithinCuts();
    }
    for (int tensor = 1; tensor < plan.layers.length; tensor++) {
      int stage = plan.stageEndingAt[tensor];
      if (stage != Stage.NONE) {
        activation(stages[stage], descent);
      } else if (coefficients.counts[tensor] > 0
          && !(plan.layers[tensor] instanceof Layer.Nonlinear)) {
        affine(tensor, plan.layers[tensor]);
      }
    }
  }

  /** The value of a form that was added to the row. */
  double value(Form form, int row) {
    double value = form.constant;
    for (int k = 0; k < form.terms; k++) {
      value += form.coefficients[k] * values.get(form.tensors[k], form.neurons[k], row);
    }
    return value;
  }

  private void corners() {
    Range box = ranges[0];
    int count = coefficients.counts[0];
    int first = values.allocate(count);
    values.giveAll(0, coefficients.neurons[0], count, first);
    double[] slopes = coefficients.data;
    double[] data = values.data;
    for (int k = 0; k < count; k++) {
      int input = coefficients.neurons[0][k];
      int from = coefficients.starts[0][k];
      int to = first + k * values.lanes;
      double centre = box.offset[input];
      double radius = box.slack[input];
      for (int row = 0; row < rows; row++) {
        data[to + row] = centre + Math.copySign(radius, slopes[from + row]);
      }
    }
  }

  private void moveWithinCuts() {
    for (int row = 0; row < rows; row++) {
      cuts.peak(coefficients, row, peak);
      for (int k = 0; k < values.counts[0]; k++) {
        values.data[values.starts[0][k] + row] = peak[values.neurons[0][k]];
      }
    }
  }

  private void activation(StageBounds bounds, Descent descent) {
    descent.forward(bounds, coefficients, values, rows);
    passOn(bounds.stage.xTensor, bounds.stage.xInput, bounds.xShape);
    if (bounds.stage.isTwin()) {
      passOn(bounds.stage.yTensor, bounds.stage.yInput, bounds.yShape);
    }
  }

  private void passOn(int tensor, int input, byte[] shapes) {
    for (int k = 0; k < coefficients.counts[tensor]; k++) {
      int neuron = coefficients.neurons[tensor][k];
      int start = values.at[input][neuron];
      if (shapes[neuron] == StageBounds.IDENTITY
          && start != Strips.ABSENT
          && values.at[tensor][neuron] == Strips.ABSENT) {
        values.attach(tensor, neuron, start);
      }
    }
  }

  private void affine(int tensor, Layer layer) {
    if (layer instanceof Layer.Dense dense) {
      dense(tensor, dense);
    } else if (layer instanceof Layer.Convolution convolution) {
      fields.forward(coefficients, values, tensor, convolution);
    }
    Range range = ranges[tensor];
    for (int k = 0; k < coefficients.counts[tensor]; k++) {
      int neuron = coefficients.neurons[tensor][k];
      if (layer instanceof Layer.Sparse sparse) {
        for (int entry = sparse.starts()[neuron]; entry < sparse.starts()[neuron + 1]; entry++) {
          add(tensor, neuron, sparse.weights()[entry], sparse.input(), sparse.columns()[entry]);
        }
      } else if (layer instanceof Layer.Sum sum) {
        add(tensor, neuron, 1, sum.left(), neuron);
        add(tensor, neuron, 1, sum.right(), neuron);
      } else if (range.pinned.length > 0 && !range.pinned[neuron]) {
        add(tensor, neuron, 1, ((Layer.Unary) layer).input(), neuron);
        addNoise(tensor, neuron, range.slack[neuron]);
      }
      int start = values.claim(tensor, neuron);
      double[] data = values.data;
      for (int row = 0; row < rows; row++) {
        data[start + row] += range.offset[neuron];
      }
    }
  }

  private void add(int tensor, int neuron, double weight, int input, int column) {
    int start = values.at[input][column];
    if (start != Strips.ABSENT) {
      values.add(tensor, neuron, weight, start);
    }
  }

  private void addNoise(int tensor, int neuron, double noise) {
    int start = values.claim(tensor, neuron);
    for (int row = 0; row < rows; row++) {
      values.data[start + row] += Math.copySign(noise, coefficients.get(tensor, neuron, row));
    }
  }

  private void dense(int tensor, Layer.Dense layer) {
    Range range = ranges[tensor];
    int inners = 0;
    for (int k = 0; k < range.liveCount; k++) {
      int start = values.at[layer.input()][range.live[k]];
      if (start != Strips.ABSENT) {
        inner[inners] = range.liveWeights[k];
        sources[inners++] = start;
      }
    }
    int[] neurons = coefficients.neurons[tensor];
    values.giveProducts(
        tensor,
        neurons,
        layer.weights(),
        neurons,
        coefficients.counts[tensor],
        inner,
        sources,
        inners);
  }
}
