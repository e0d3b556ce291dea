package org.hexagondiff.bound.forward;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.symbol.Symbols;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each tensor's cells: the positions of the convolution that computes it or is going to
 * read it, or else those of its input.
 */
final class Grouping implements Layer.Visitor<Cells> {
  /** A group with fewer outputs is no matrix product, but a list of terms. */
  private static final int NARROW = 4;

  private final Cells[] cells;
  private final @Nullable Cells[] asked;

  private final Map<Window, Cells> outputs = new HashMap<>();
  private int tensor;

  private Grouping(Layout layout) {
    cells = new Cells[layout.sizes.length];
    asked = ReadersCells.of(layout.pair);
  }

  static Cells[] of(Layout layout) {
    int tensors = layout.sizes.length;
    Grouping grouping = new Grouping(layout);
    for (int tensor = 0; tensor < tensors; tensor++) {
      grouping.tensor = tensor;
      grouping.cells[tensor] = layout.pair.layer(tensor).accept(grouping);
    }
    return grouping.cells;
  }

  static boolean isNarrow(Window window) {
    return window.groups() > 1 && window.outputsPerGroup() < NARROW;
  }

  private Cells like(int input) {
    return Objects.requireNonNullElse(asked[tensor], cells[input]);
  }

  private Cells apart(Layer layer) {
    Cells own = asked[tensor];
    return own != null ? own : Cells.chunks(layer.size(), Symbols.BATCH);
  }

  @Override
  public Cells input(Layer.Input layer) {
    return apart(layer);
  }

  @Override
  public Cells dense(Layer.Dense layer) {
    return Cells.chunks(layer.size(), layer.size());
  }

  @Override
  public Cells convolution(Layer.Convolution layer) {
    return outputs.computeIfAbsent(
        layer.window(), window -> Cells.outputs(window, isNarrow(window) ? 1 : window.groups()));
  }

  @Override
  public Cells sparse(Layer.Sparse layer) {
    Cells own = asked[tensor];
    if (own != null) {
      return own;
    }
    int[] read = cells[layer.input()].of;
    int[] of = new int[layer.size()];
    for (int neuron = 0; neuron < of.length; neuron++) {
      int start = layer.starts()[neuron];
      of[neuron] = start < layer.starts()[neuron + 1] ? read[layer.columns()[start]] : 0;
    }
    return new Cells(of);
  }

  @Override
  public Cells sum(Layer.Sum layer) {
    return like(layer.left());
  }

  @Override
  public Cells nonlinear(Layer.Nonlinear layer) {
    return like(layer.input());
  }

  @Override
  public Cells quantize(Layer.Quantize layer) {
    return like(layer.input());
  }

  @Override
  public Cells half(Layer.Half layer) {
    return like(layer.input());
  }

  @Override
  public Cells product(Layer.Product layer) {
    return apart(layer);
  }

  @Override
  public Cells softmax(Layer.Softmax layer) {
    return like(layer.input());
  }
}
