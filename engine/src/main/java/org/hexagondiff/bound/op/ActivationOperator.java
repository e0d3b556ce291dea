package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.SplitBoundary;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.pair.Twin;
import org.hexagondiff.runtime.RuntimeModel;
import org.jspecify.annotations.Nullable;

/** An activation, or two twins: one stage of hexagons, which rows pass by the hexagon step. */
final class ActivationOperator extends Operator {
  private final Activation activation;
  private final Stage stage;

  /** What computes the activation: real numbers, unless that differs. */
  private final RuntimeModel runtime;

  /** Whether its ranges have slack. */
  private final boolean noisy;

  /** A runtime's error beyond the activation's own, in the first layer and in the second. */
  private final double xExtra;

  private final double yExtra;

  /** The same for the root of a variance. */
  private final @Nullable MomentNoise xMoments;

  private final @Nullable MomentNoise yMoments;

  /** The second layer's own activation. It is bounded as the first's, to within {@link #gap}. */
  private final Activation second;

  private final double gap;

  ActivationOperator(int tensor, Layer.Nonlinear layer, Layout layout) {
    super(tensor);
    activation = layer.activation();
    Twin twin = layout.twin(tensor);
    int[] partners = twin == null ? new int[0] : twin.partners();
    stage =
        layout.stage(
            tensor, 0, activation instanceof Rectifier, partners, SplitBoundary.of(activation));
    second =
        twin == null ? activation : ((Layer.Nonlinear) layout.pair.layer(tensor + 1)).activation();
    gap = stage.kinked ? 0 : activation.distanceTo(second);
    runtime = activation.isExactInFloat32() ? RuntimeModel.REAL : layout.runtime(tensor);
    noisy = !runtime.isExact() || gap > 0;
    xExtra = layout.softmaxNoise(tensor);
    yExtra = twin == null ? 0 : layout.softmaxNoise(tensor + 1);
    xMoments = MomentNoise.of(layout, tensor);
    yMoments = twin == null ? null : MomentNoise.of(layout, tensor + 1);
  }

  @Override
  double roundings() {
    return 0;
  }

  /** Every neuron of a curve has had rows for both sides of its input. */
  @Override
  Spread spread(Layout layout) {
    return stage.kinked ? Spread.LOOSE : Spread.EXACT;
  }

  @Override
  void prepare(PassState state) {
    ActivationBounds bounds = new ActivationBounds(stage, activation, tensor, state.gamma);
    state.stages[stage.index] = bounds;
    state.activationAt[tensor] = bounds;
    state.activations.add(bounds);
    if (!noisy && state.layout.runtime.isExact()) {
      state.noiseless.add(bounds);
    }
    state.ranges[tensor] = new Range(stage.xSize);
    if (stage.isTwin()) {
      state.activationAt[tensor + 1] = bounds;
      state.ranges[tensor + 1] = new Range(stage.ySlot.length);
    }
  }

  @Override
  public Pass enclose(PassState state, Tightener tightener) {
    ActivationBounds bounds = state.activationAt[tensor];
    Pass pass = tightener.gbounds(bounds);
    if (pass != Pass.LINEARIZED) {
      return pass;
    }
    if (!stage.kinked && !admits(bounds.gbounds)) {
      return Pass.OVERFLOW;
    }
    if (!bounds.linearize(state.ranges)) {
      return Pass.EMPTY;
    }
    finishRange(state, tensor, stage.xInput, xExtra);
    if (stage.isTwin()) {
      finishRange(state, tensor + 1, stage.yInput, yExtra);
    }
    return state.outcome();
  }

  private boolean admits(Gbounds g) {
    boolean admitted = true;
    for (int slot = 0; slot < stage.slots; slot++) {
      boolean first = slot < stage.xSize;
      boolean second = stage.yNeuron[slot] != Stage.NONE;
      admitted &= !first || activation.admits(g.lx[slot], g.ux[slot]);
      admitted &= !second || activation.admits(g.ly[slot], g.uy[slot]);
    }
    return admitted;
  }

  /** Adds a runtime's noise to the range that linearization gave. */
  private void finishRange(PassState state, int own, int input, double extra) {
    Range range = state.ranges[own];
    Range source = state.ranges[input];
    MomentNoise moments = own == tensor ? xMoments : yMoments;
    for (int j = 0; noisy && j < range.lower.length; j++) {
      Activation real = own == tensor ? activation : second;
      double noise =
          runtime.isExact()
              ? 0
              : runtime.activation(real, source.lower[j], source.upper[j]) + extra;
      noise += own == tensor ? 0 : gap;
      noise += moments == null ? 0 : moments.at(state.ranges, j);
      range.slack[j] = noise + state.gamma * (noise + range.magnitude(j));
      range.lower[j] -= range.slack[j];
      range.upper[j] += range.slack[j];
    }
    for (int j = 0; j < range.lower.length; j++) {
      state.reach(-range.lower[j]);
      state.reach(range.upper[j]);
    }
  }

  @Override
  void substitute(Rows rows) {
    Strips strips = rows.strips;
    if (strips.counts[tensor] == 0 && (!stage.isTwin() || strips.counts[tensor + 1] == 0)) {
      return;
    }
    ActivationBounds bounds = rows.state.activationAt[tensor];
    if (noisy) {
      rows.payOffsets(tensor);
      if (stage.isTwin()) {
        rows.payOffsets(tensor + 1);
      }
    }
    rows.substitution.substitute(bounds, strips, rows.constants);
    handOver(strips, tensor, stage.xInput, bounds.xShape);
    if (stage.isTwin()) {
      handOver(strips, tensor + 1, stage.yInput, bounds.yShape);
    }
  }

  private static void handOver(Strips strips, int own, int input, byte[] shapes) {
    int[] neurons = strips.neurons[own];
    int[] starts = strips.starts[own];
    for (int k = 0, count = strips.counts[own]; k < count; k++) {
      if (shapes[neurons[k]] != ActivationBounds.ZERO) {
        strips.give(input, neurons[k], starts[k]);
      }
    }
  }

  @Override
  void evaluate(PeakValues peak) {
    ActivationBounds bounds = peak.state.activationAt[tensor];
    peak.tuner.descend(bounds, peak.coefficients, peak.values, peak.rows);
    passOn(peak, tensor, stage.xInput, bounds.xShape);
    if (stage.isTwin()) {
      passOn(peak, tensor + 1, stage.yInput, bounds.yShape);
    }
  }

  private static void passOn(PeakValues peak, int own, int input, byte[] shapes) {
    Strips coefficients = peak.coefficients;
    Strips values = peak.values;
    for (int k = 0; k < coefficients.counts[own]; k++) {
      int neuron = coefficients.neurons[own][k];
      int start = values.at[input][neuron];
      if (shapes[neuron] == ActivationBounds.IDENTITY
          && start != Strips.ABSENT
          && values.at[own][neuron] == Strips.ABSENT) {
        values.attach(own, neuron, start);
      }
    }
  }

  @Override
  void offerSplits(PeakValues peak, int row, SplitChoice choice) {
    peak.tuner.offerSplits(peak.state.activationAt[tensor], row, choice);
  }
}
