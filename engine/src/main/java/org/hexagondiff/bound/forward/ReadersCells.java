package org.hexagondiff.bound.forward;

import java.util.HashMap;
import java.util.Map;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.pair.Pair;
import org.jspecify.annotations.Nullable;

/** Passes each convolution's positions back to the tensors before it. This is only advice. */
final class ReadersCells implements Layer.Visitor<ReadersCells> {
  private final Pair pair;
  private final @Nullable Cells[] asked;
  private final Map<Window, Cells> inputs = new HashMap<>();

  /** The cells that are asked of the layer at hand. */
  private @Nullable Cells own;

  private ReadersCells(Pair pair) {
    this.pair = pair;
    asked = new Cells[pair.nodes().size()];
  }

  /** For each tensor, the cells of a convolution that is going to read it, if there is one. */
  static @Nullable Cells[] of(Pair pair) {
    ReadersCells readers = new ReadersCells(pair);
    for (int tensor = readers.asked.length - 1; tensor > 0; tensor--) {
      readers.own = readers.asked[tensor];
      pair.layer(tensor).accept(readers);
    }
    return readers.asked;
  }

  private ReadersCells passOn(Layer layer) {
    for (int input : layer.inputs()) {
      if (own != null && pair.layer(input).size() == layer.size()) {
        asked[input] = own;
      }
    }
    return this;
  }

  @Override
  public ReadersCells input(Layer.Input layer) {
    return this;
  }

  @Override
  public ReadersCells dense(Layer.Dense layer) {
    return this;
  }

  @Override
  public ReadersCells convolution(Layer.Convolution layer) {
    asked[layer.input()] = inputs.computeIfAbsent(layer.window(), Cells::inputs);
    return this;
  }

  @Override
  public ReadersCells sparse(Layer.Sparse layer) {
    Cells cells = own;
    if (cells != null) {
      int[] of = new int[pair.layer(layer.input()).size()];
      for (int neuron = 0; neuron < layer.size(); neuron++) {
        for (int k = layer.starts()[neuron]; k < layer.starts()[neuron + 1]; k++) {
          of[layer.columns()[k]] = cells.of[neuron];
        }
      }
      asked[layer.input()] = new Cells(of);
    }
    return this;
  }

  @Override
  public ReadersCells sum(Layer.Sum layer) {
    return passOn(layer);
  }

  @Override
  public ReadersCells nonlinear(Layer.Nonlinear layer) {
    return passOn(layer);
  }

  @Override
  public ReadersCells quantize(Layer.Quantize layer) {
    return passOn(layer);
  }

  @Override
  public ReadersCells half(Layer.Half layer) {
    return passOn(layer);
  }

  @Override
  public ReadersCells product(Layer.Product layer) {
    return passOn(layer);
  }

  @Override
  public ReadersCells softmax(Layer.Softmax layer) {
    return passOn(layer);
  }
}
