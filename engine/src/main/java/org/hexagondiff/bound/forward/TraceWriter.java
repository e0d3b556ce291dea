package org.hexagondiff.bound.forward;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Patch;
import org.hexagondiff.graph.Window;
import org.jspecify.annotations.Nullable;

/** Writes one tensor of a trace term by term, and so the affine layers and sums. */
final class TraceWriter {
  final Combination combination;
  final TraceForms[] stores;
  TraceForms out;
  Slots slots;

  /** Twice the relative error of one of the tensor's sums, and that of its weights. */
  double unit;

  private double inexact;
  private boolean inherits;
  private @Nullable Maxima maxima;
  private final TracePlan plan;
  private final Patch patch = new Patch();

  /** A matrix product's row of weights, and the sums of a cell. */
  private final double[] row;

  private final DoubleDoubles starts;
  private final DoubleDoubles slopes;
  private final double[] errors;

  /** What one tap of a depthwise convolution reads. */
  private final DoubleDoubles startsRead;

  private final DoubleDoubles slopesRead;

  /** For each channel of a cell the first input of its group, or the slots that have terms left. */
  private final int[] origins;

  TraceWriter(TracePlan plan, AffineForms[] forms, int widestCell) {
    this.plan = plan;
    combination = new Combination(forms);
    stores = new TraceForms[forms.length];
    Arrays.setAll(stores, store -> new TraceForms(forms[store]));
    out = stores[0];
    slots = plan.slots[0];
    row = new double[widestCell];
    starts = new DoubleDoubles(new double[widestCell]);
    slopes = new DoubleDoubles(new double[widestCell]);
    startsRead = new DoubleDoubles(new double[widestCell]);
    slopesRead = new DoubleDoubles(new double[widestCell]);
    errors = new double[widestCell];
    origins = new int[widestCell];
  }

  TraceForms forms(int tensor) {
    return stores[plan.store[tensor]];
  }

  /** Starts a tensor whose neurons have up to so many terms, and returns its cells. */
  Cells start(int tensor, int terms) {
    out = forms(tensor);
    unit = Trace.unit(terms);
    String derivation = plan.pair.nodes().get(tensor).derivation();
    inexact =
        derivation.isEmpty()
            ? 0
            : derivation.equals(Derivation.RECIPROCALS) ? Trace.unit(0) : Rounding.sum(0);
    inherits = !plan.inheritsNothing[tensor];
    maxima = plan.maxima[tensor];
    slots = plan.slots[tensor];
    combination.start(out.forms, slots.cells);
    return out.forms.cells;
  }

  /** Where an earlier tensor keeps the neuron that this one has in a slot. */
  @SuppressWarnings("ReferenceEquality") // Equal slots are one object, and this only saves time.
  int slotIn(int tensor, int slot) {
    return plan.slots[tensor] == slots ? slot : plan.slots[tensor].of[slots.neurons[slot]];
  }

  int slotOf(int tensor, int neuron) {
    return plan.slots[tensor].of[neuron];
  }

  /** Starts a slot at a constant, give or take so much. */
  void begin(int slot, double constant, double error) {
    out.set(slot, constant, remainder(constant, error));
  }

  private double remainder(double constant, double error) {
    return error + unit * error + (unit * unit + inexact) * Math.abs(constant) + Rounding.TINY;
  }

  /** Adds a multiple of an earlier tensor's slot. */
  void add(int slot, double weight, int tensor, int source) {
    add(slot, weight, tensor, source, inherits);
  }

  private void add(int slot, double weight, int tensor, int source, boolean withRemainder) {
    int store = plan.store[tensor];
    TraceForms from = stores[store];
    if (!from.isDead(source)) {
      out.addLine(slot, weight, from, source);
      double inherited = withRemainder ? from.forms.remainder[source] : 0;
      out.forms.remainder[slot] +=
          Math.abs(weight) * (inherited + from.rounding(source, unit, inexact));
      combination.term(slot, weight, store, source);
    }
  }

  /** Like those below, this writes the slots of one cell, from {@code first} up to {@code end}. */
  void sum(Layer.Sum layer, int first, int end) {
    for (int slot = first; slot < end; slot++) {
      int neuron = slots.neurons[slot];
      if (maxima == null || maxima.firsts[neuron] == Maxima.NONE) {
        begin(slot, 0, 0);
        add(slot, 1, layer.left(), slotIn(layer.left(), slot));
      } else {
        double[] remainders = forms(maxima.source).forms.remainder;
        int a = slotOf(maxima.source, maxima.firsts[neuron]);
        int b = slotOf(maxima.source, maxima.seconds[neuron]);
        begin(slot, 0, Math.max(remainders[a], remainders[b]));
        add(slot, 1, maxima.source, a, false);
      }
    }
    for (int slot = first; slot < end; slot++) {
      add(slot, 1, layer.right(), slotIn(layer.right(), slot));
    }
  }

  /** The neurons' first entries tend to read one cell, their second ones another, and so on. */
  void sparse(Layer.Sparse layer, int first, int end) {
    int count = 0;
    for (int slot = first; slot < end; slot++) {
      begin(slot, layer.bias()[slots.neurons[slot]], 0);
      origins[count++] = slot;
    }
    for (int entry = 0, kept = 0; count > 0; entry++, count = kept, kept = 0) {
      for (int k = 0; k < count; k++) {
        int neuron = slots.neurons[origins[k]];
        int at = layer.starts()[neuron] + entry;
        if (at < layer.starts()[neuron + 1]) {
          int source = slotOf(layer.input(), layer.columns()[at]);
          add(origins[k], layer.weights()[at], layer.input(), source);
          origins[kept++] = origins[k];
        }
      }
    }
  }

  /** A convolution with narrow groups, tap by tap, so that each tap is one run. */
  void depthwise(Layer.Convolution layer, int first) {
    Window window = layer.window();
    int channels = window.outputChannels();
    int perGroup = window.outputsPerGroup();
    double[] weights = layer.weights();
    int[] slotsRead = plan.slots[layer.input()].of;
    int store = plan.store[layer.input()];
    TraceForms from = stores[store];
    patch.moveTo(window, slots.neurons[first]);
    beginSums(layer, 0, channels, first);
    for (int c = 0; c < channels; c++) {
      origins[c] = patch.origin(c / perGroup);
    }
    for (int t = 0; t < patch.count; t++) {
      System.arraycopy(weights, patch.entries[t] * channels, row, 0, channels);
      for (int c = 0; c < channels; c++) {
        int source = slotsRead[origins[c] + patch.offsets[t]];
        startsRead.set(c, from.start.high[source], from.start.low[source]);
        slopesRead.set(c, from.slope.high[source], from.slope.low[source]);
        errors[c] += Math.abs(row[c]) * error(from, source);
        if (from.forms.radius[source] != 0) {
          combination.term(first + c, row[c], store, source);
        }
      }
      starts.addAll(row, channels, startsRead);
      slopes.addAll(row, channels, slopesRead);
    }
    finishSums(layer, 0, channels, first);
  }

  private double error(TraceForms from, int source) {
    return from.forms.remainder[source] + from.rounding(source, unit, inexact);
  }

  void convolution(Layer.Convolution layer, int first) {
    Window window = layer.window();
    int channel = slots.neurons[first] / window.outputPositions();
    int count = window.outputsPerGroup();
    patch.moveTo(window, slots.neurons[first] % window.outputPositions());
    int origin = patch.origin(channel / count);
    double[] weights = layer.weights();
    beginSums(layer, channel, count, first);
    for (int k = 0; k < patch.count; k++) {
      int source = slotOf(layer.input(), origin + patch.offsets[k]);
      int at = patch.entries[k] * window.outputChannels();
      operand(layer.input(), source, weights, at, channel, count);
    }
    finishSums(layer, channel, count, first);
  }

  void dense(Layer.Dense layer) {
    int[] inputs = plan.slots[layer.input()].neurons;
    double[] weights = layer.weights();
    beginSums(layer, 0, layer.size(), 0);
    for (int source = 0; source < inputs.length; source++) {
      operand(layer.input(), source, weights, inputs[source] * layer.size(), 0, layer.size());
    }
    finishSums(layer, 0, layer.size(), 0);
  }

  private void beginSums(Layer.Affine layer, int firstColumn, int count, int first) {
    boolean matrix = Trace.isMatrix(layer);
    for (int c = 0; c < count; c++) {
      out.set(first + c, 0, 0);
      if (matrix) {
        combination.open(first + c);
      }
      starts.set(c, layer.bias()[firstColumn + c], 0);
      slopes.set(c, 0, 0);
      errors[c] = 0;
    }
  }

  /** Adds a slot of a tensor to the sums, with the row of weights that starts {@code at}. */
  private void operand(
      int tensor, int source, double[] weights, int at, int firstColumn, int count) {
    TraceForms from = forms(tensor);
    if (from.isDead(source)) {
      return;
    }
    // With one index for all arrays, the compiler makes vector loops of these.
    System.arraycopy(weights, at + firstColumn, row, 0, count);
    starts.addAll(row, count, from.start.high[source], from.start.low[source]);
    slopes.addAll(row, count, from.slope.high[source], from.slope.low[source]);
    double error = error(from, source);
    for (int c = 0; c < count; c++) {
      errors[c] += Math.abs(row[c]) * error;
    }
    if (from.forms.varies(source)) {
      combination.list(plan.store[tensor], source, at);
    }
  }

  private void finishSums(Layer.Affine layer, int firstColumn, int count, int first) {
    for (int c = 0; c < count; c++) {
      out.forms.remainder[first + c] = remainder(layer.bias()[firstColumn + c], errors[c]);
      out.start.set(first + c, starts.high[c], starts.low[c]);
      out.slope.set(first + c, slopes.high[c], slopes.low[c]);
    }
  }
}
