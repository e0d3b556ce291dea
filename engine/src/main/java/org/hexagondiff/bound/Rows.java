package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;

/** Back-substitution: takes a block of linear forms to the input, and bounds each from above. */
final class Rows {
  /** Replaces the coefficients on a stage's outputs by ones on its inputs, in the same strips. */
  interface Substitution {
    void substitute(StageBounds stage, Strips strips, double[] constants);
  }

  final Strips strips;
  private final Transposition transposition;
  final Cuts cuts;
  private final Plan plan;
  private final Range[] ranges;
  private final StageBounds[] stages;
  private final double[] constants;
  private int highest;
  private long work;

  Rows(Plan plan, Range[] ranges, StageBounds[] stages) {
    this.plan = plan;
    this.ranges = ranges;
    this.stages = stages;
    strips = new Strips(plan);
    transposition = new Transposition(plan);
    cuts = new Cuts(ranges[0], plan.rounding.gamma);
    constants = new double[plan.block];
  }

  /** Roughly the multiplications made so far, as a clock that is the same in every run. */
  long work() {
    return work;
  }

  /** Starts a block of this many rows, all zero. */
  void clear(int rows) {
    strips.clear(rows);
    Arrays.fill(constants, 0);
    highest = 0;
  }

  /** Adds a multiple of a form to a row. */
  void add(int row, double factor, Form form) {
    double magnitude = Math.abs(factor * form.constant);
    for (int k = 0; k < form.terms; k++) {
      int tensor = form.tensors[k];
      double coefficient = factor * form.coefficients[k];
      int start = strips.claim(tensor, form.neurons[k]);
      strips.data[start + row] += coefficient;
      magnitude += Math.abs(coefficient) * ranges[tensor].magnitude(form.neurons[k]);
      highest = Math.max(highest, tensor);
    }
    constants[row] += factor * form.constant + plan.rounding.gamma * magnitude;
  }

  /** Substitutes every layer. The strips of the input are then the rows' slopes over the box. */
  void sweep(Substitution substitution) {
    // A stage is substituted at its second tensor, which may be one above the highest seed.
    for (int tensor = Math.min(highest + 1, plan.layers.length - 1); tensor > 0; tensor--) {
      int stage = plan.stageEndingAt[tensor];
      if (stage != Stage.NONE) {
        activation(stages[stage], substitution);
      } else if (strips.counts[tensor] > 0 && !(plan.layers[tensor] instanceof Layer.Nonlinear)) {
        payOffsets(tensor);
        affine(tensor, plan.layers[tensor]);
      }
    }
    payOffsets(0);
  }

  /** An upper bound on a row after {@link #sweep}; infinite if the arithmetic overflowed. */
  double bound(int row) {
    return cuts.tighten(strips, row, boundOverBox(row));
  }

  /** Makes a swept row a cut, and returns false if it is negative wherever the others hold. */
  boolean cut(int row) {
    if (bound(row) < 0) {
      return false;
    }
    cuts.add(strips, row, boundOverBox(row));
    return true;
  }

  private double boundOverBox(int row) {
    double bound = constants[row];
    return Double.isFinite(bound)
        ? Math.nextUp(bound + Rounding.UNDERFLOW)
        : Double.POSITIVE_INFINITY;
  }

  private void payOffsets(int tensor) {
    Range range = ranges[tensor];
    int count = strips.counts[tensor];
    Kernels.products()
        .maximise(
            strips.data,
            strips.starts[tensor],
            strips.neurons[tensor],
            count,
            range.offset,
            range.slack,
            constants,
            strips.lanes);
    work += 8L * count * strips.lanes;
  }

  private void activation(StageBounds bounds, Substitution substitution) {
    Stage stage = bounds.stage;
    if (strips.counts[stage.xTensor] == 0
        && (!stage.isTwin() || strips.counts[stage.yTensor] == 0)) {
      return;
    }
    payNoise(stage.xTensor);
    if (stage.isTwin()) {
      payNoise(stage.yTensor);
    }
    substitution.substitute(bounds, strips, constants);
    handOver(stage.xTensor, stage.xInput, bounds.xShape);
    if (stage.isTwin()) {
      handOver(stage.yTensor, stage.yInput, bounds.yShape);
    }
  }

  private void payNoise(int tensor) {
    if (plan.rounding.absolute[tensor] > 0) {
      payOffsets(tensor);
    }
  }

  private void handOver(int tensor, int input, byte[] shapes) {
    int[] neurons = strips.neurons[tensor];
    int[] starts = strips.starts[tensor];
    for (int k = 0, count = strips.counts[tensor]; k < count; k++) {
      if (shapes[neurons[k]] != StageBounds.ZERO) {
        strips.give(input, neurons[k], starts[k]);
      }
    }
  }

  private void affine(int tensor, Layer layer) {
    if (layer instanceof Layer.Dense dense) {
      dense(tensor, dense);
    } else if (layer instanceof Layer.Convolution convolution) {
      Range source = ranges[convolution.input()];
      work += transposition.backward(strips, tensor, convolution, source) * strips.lanes;
    } else if (layer instanceof Layer.Sparse sparse) {
      sparse(tensor, sparse);
    } else if (layer instanceof Layer.Sum sum) {
      sum(tensor, sum);
    } else {
      rounding(tensor, ((Layer.Unary) layer).input());
    }
  }

  private void dense(int tensor, Layer.Dense layer) {
    Range range = ranges[tensor];
    int count = strips.counts[tensor];
    strips.giveProducts(
        layer.input(),
        range.live,
        layer.weights(),
        range.liveWeights,
        range.liveCount,
        strips.neurons[tensor],
        strips.starts[tensor],
        count);
    work += (long) range.liveCount * count * strips.lanes;
  }

  private void sparse(int tensor, Layer.Sparse layer) {
    Range source = ranges[layer.input()];
    for (int k = 0; k < strips.counts[tensor]; k++) {
      int neuron = strips.neurons[tensor][k];
      int start = strips.starts[tensor][k];
      int end = layer.starts()[neuron + 1];
      for (int entry = layer.starts()[neuron]; entry < end; entry++) {
        int column = layer.columns()[entry];
        if (source.isZero(column)) {
          continue;
        }
        if (entry == end - 1 && layer.weights()[entry] == 1) {
          strips.give(layer.input(), column, start);
        } else {
          strips.add(layer.input(), column, layer.weights()[entry], start);
        }
      }
    }
  }

  private void sum(int tensor, Layer.Sum layer) {
    for (int k = 0; k < strips.counts[tensor]; k++) {
      int neuron = strips.neurons[tensor][k];
      if (!ranges[layer.left()].isZero(neuron)) {
        strips.add(layer.left(), neuron, 1, strips.starts[tensor][k]);
      }
      if (!ranges[layer.right()].isZero(neuron)) {
        strips.give(layer.right(), neuron, strips.starts[tensor][k]);
      }
    }
  }

  /** The strips are copied, because the gradient needs the signs with which the noise counted. */
  private void rounding(int tensor, int input) {
    for (int k = 0; k < strips.counts[tensor]; k++) {
      int neuron = strips.neurons[tensor][k];
      if (!ranges[tensor].pinned[neuron]) {
        strips.add(input, neuron, 1, strips.starts[tensor][k]);
      }
    }
  }
}
