package org.hexagondiff.bound.forward;

import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.jspecify.annotations.Nullable;

/** Writes the forms of one tensor, by the kind of its layer. */
final class LayerForms implements Layer.Visitor<LayerForms>, Layer.Affine.Kinds<LayerForms> {
  /** The weights of the last tensor, if it was a matrix product. */
  double @Nullable [] matrix;

  /** How many neighbouring neurons share one column of them. */
  int perColumn;

  /** Whether the last tensor's forms have lost what the two networks have in common. */
  boolean parted;

  /** Whether the last tensor's range comes from gbounds, and not from intervals. */
  boolean hasNarrowRange;

  private final PassState state;
  private final FormWriter writer;
  private final Wanted wanted;
  private final MatrixForms matrices;
  private final ActivationForms activations;
  private final InputSymbols inputs;
  private int tensor;

  LayerForms(
      PassState state, Schedule schedule, FormWriter writer, Wanted wanted, InputSymbols inputs) {
    this.state = state;
    this.writer = writer;
    this.wanted = wanted;
    this.inputs = inputs;
    matrices = new MatrixForms(state.layout.widest, schedule, writer, wanted);
    activations = new ActivationForms(state, writer);
  }

  void write(int next) {
    tensor = next;
    matrix = null;
    parted = false;
    hasNarrowRange = false;
    state.layout.pair.layer(tensor).accept(this);
  }

  /** Forgets a tensor's forms, and makes each neuron's range a new symbol. */
  void renew(int renewed) {
    matrix = null;
    Cells cells = writer.start(renewed, 0);
    for (int cell = 0; cell < cells.count; cell++) {
      for (int k = cells.starts[cell]; k < cells.starts[cell + 1]; k++) {
        writer.skip(cells.members[k]);
        writer.promote(cells.members[k]);
      }
      writer.combination.nextCell(false);
    }
  }

  @Override
  public LayerForms input(Layer.Input layer) {
    inputs.write(writer);
    return this;
  }

  @Override
  public LayerForms affine(Layer.Affine layer) {
    return layer.acceptKind(this);
  }

  @Override
  public LayerForms dense(Layer.Dense layer) {
    matrices.dense(tensor, layer);
    matrix = layer.weights();
    perColumn = 1;
    return this;
  }

  @Override
  public LayerForms convolution(Layer.Convolution layer) {
    Window window = layer.window();
    if (Grouping.isNarrow(window)) {
      matrices.depthwise(tensor, layer);
    } else {
      matrices.convolution(tensor, layer);
      matrix = layer.weights();
      perColumn = window.outputPositions();
    }
    return this;
  }

  @Override
  public LayerForms sparse(Layer.Sparse layer) {
    Cells cells = writer.start(tensor, layer.longestRow());
    for (int cell = 0; cell < cells.count; cell++) {
      int count = wanted.list(cells, cell, writer);
      for (int k = 0; k < count; k++) {
        writer.begin(wanted.listed[k], layer.bias()[wanted.listed[k]], 0);
      }
      // The neurons' first entries tend to read one cell, their second ones another, and so on.
      for (int entry = 0; count > 0; entry++) {
        count = addEntries(layer, entry, count);
      }
      writer.combination.nextCell(false);
    }
    return this;
  }

  /** Adds one entry of each listed neuron, and drops from the list those that have no more. */
  private int addEntries(Layer.Sparse layer, int entry, int count) {
    int kept = 0;
    for (int k = 0; k < count; k++) {
      int neuron = wanted.listed[k];
      int at = layer.starts()[neuron] + entry;
      if (at < layer.starts()[neuron + 1]) {
        writer.add(neuron, layer.weights()[at], layer.input(), layer.columns()[at]);
        wanted.listed[kept++] = neuron;
      }
    }
    return kept;
  }

  @Override
  public LayerForms sum(Layer.Sum layer) {
    Cells cells = writer.start(tensor, 2);
    for (int cell = 0; cell < cells.count; cell++) {
      int count = wanted.list(cells, cell, writer);
      for (int k = 0; k < count; k++) {
        writer.begin(wanted.listed[k], 0, 0);
        writer.add(wanted.listed[k], 1, layer.left(), wanted.listed[k]);
      }
      for (int k = 0; k < count; k++) {
        writer.add(wanted.listed[k], 1, layer.right(), wanted.listed[k]);
      }
      writer.combination.nextCell(false);
    }
    return this;
  }

  @Override
  public LayerForms nonlinear(Layer.Nonlinear layer) {
    activations.write(tensor);
    hasNarrowRange = true;
    return this;
  }

  @Override
  public LayerForms quantize(Layer.Quantize layer) {
    return rounding(layer.input());
  }

  @Override
  public LayerForms half(Layer.Half layer) {
    return rounding(layer.input());
  }

  /** A neuron that rounds to one value is its range, and any other its input plus noise. */
  private LayerForms rounding(int input) {
    Cells cells = writer.start(tensor, 1);
    writer.noisy = true;
    Range range = writer.range;
    for (int cell = 0; cell < cells.count; cell++) {
      int count = wanted.list(cells, cell, writer);
      for (int k = 0; k < count; k++) {
        int neuron = wanted.listed[k];
        if (range.pinned[neuron]) {
          writer.skip(neuron);
        } else {
          writer.begin(neuron, range.offset[neuron], 0);
          writer.add(neuron, 1, input, neuron);
        }
      }
      writer.combination.nextCell(false);
    }
    return this;
  }

  /** Each term {@code a * b} is its tangent plane at the ranges' middles, plus a gap. */
  @Override
  public LayerForms product(Layer.Product layer) {
    Cells cells = writer.start(tensor, 3 * layer.inner());
    for (int cell = 0; cell < cells.count; cell++) {
      int count = wanted.list(cells, cell, writer);
      for (int k = 0; k < count; k++) {
        product(layer, wanted.listed[k]);
      }
      writer.combination.nextCell(false);
    }
    parted = state.layout.twin(tensor) != null;
    return this;
  }

  private void product(Layer.Product layer, int neuron) {
    Range left = state.ranges[layer.left()];
    Range right = state.ranges[layer.right()];
    int i = layer.firstLeft(neuron);
    int j = layer.firstRight(neuron);
    double gap = 0;
    double size = 0;
    writer.begin(neuron, 0, 0);
    for (int k = 0; k < layer.inner(); k++, i++, j += layer.columns()) {
      double a = left.centre(i);
      double b = right.centre(j);
      writer.add(neuron, b, layer.left(), i);
      writer.add(neuron, a, layer.right(), j);
      writer.out.centre[neuron] -= a * b;
      gap += left.radius(i) * right.radius(j);
      size += Math.abs(a * b);
    }
    writer.out.remainder[neuron] += writer.unit * (size + gap);
    writer.addGap(neuron, gap);
  }

  /** Each probability is its range, as a new symbol. */
  @Override
  public LayerForms softmax(Layer.Softmax layer) {
    renew(tensor);
    parted = true;
    return this;
  }
}
