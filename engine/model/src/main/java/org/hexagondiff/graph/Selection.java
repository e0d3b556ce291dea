package org.hexagondiff.graph;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A sparse layer that only moves values. It folds into the layer that reads it without rounding.
 */
final class Selection {
  final int input;

  /** For each output, the neuron that it copies, or -1 for zero. */
  final int[] sources;

  private final int inputSize;
  private final boolean copiesOnce;

  private Selection(int input, int inputSize, int[] sources, boolean copiesOnce) {
    this.input = input;
    this.inputSize = inputSize;
    this.sources = sources;
    this.copiesOnce = copiesOnce;
  }

  /** Returns null if the layer does any arithmetic. */
  static @Nullable Selection of(Layer.Sparse layer, int inputSize, MemoryBudget budget) {
    if (!isElementwise(layer) || !allEqual(layer.bias(), 0) || !allEqual(layer.weights(), 1)) {
      return null;
    }
    int[] sources = budget.ints(layer.size());
    long[] seen = new long[inputSize / Long.SIZE + 1];
    boolean once = true;
    for (int j = 0; j < sources.length; j++) {
      int at = layer.starts()[j];
      int source = at == layer.starts()[j + 1] ? -1 : layer.columns()[at];
      sources[j] = source;
      if (source >= 0) {
        once &= (seen[source / Long.SIZE] & (1L << source)) == 0;
        seen[source / Long.SIZE] |= 1L << source;
      }
    }
    return new Selection(layer.input(), inputSize, sources, once);
  }

  /** Whether no row has more than one term. */
  static boolean isElementwise(Layer.Sparse layer) {
    for (int j = 0; j < layer.size(); j++) {
      if (layer.starts()[j + 1] - layer.starts()[j] > 1) {
        return false;
      }
    }
    return true;
  }

  /** Whether the layer only adds its bias to an input of its own size. */
  static boolean isShift(Layer.Sparse layer, int inputSize) {
    if (layer.size() != inputSize || layer.columns().length != inputSize) {
      return false;
    }
    for (int j = 0; j < inputSize; j++) {
      if (layer.starts()[j] != j || layer.columns()[j] != j || layer.weights()[j] != 1) {
        return false;
      }
    }
    return true;
  }

  /**
   * If each row reads one neuron, and they read all of them out of order, returns the order of rows
   * that undoes this.
   */
  static int @Nullable [] unscrambling(Layer.Sparse layer, int inputSize, MemoryBudget budget) {
    int[] columns = layer.columns();
    if (layer.size() != inputSize || columns.length != inputSize || !isElementwise(layer)) {
      return null;
    }
    int inOrder = 0;
    while (inOrder < inputSize && columns[inOrder] == inOrder) {
      inOrder++;
    }
    if (inOrder == inputSize) {
      return null;
    }
    int[] rows = budget.ints(inputSize);
    for (int j = 0; j < inputSize; j++) {
      rows[columns[j]] = j;
    }
    for (int i = 0; i < inputSize; i++) {
      if (columns[rows[i]] != i) {
        return null;
      }
    }
    return rows;
  }

  static boolean allEqual(double[] values, double expected) {
    for (double value : values) {
      if (value != expected) {
        return false;
      }
    }
    return true;
  }

  boolean isPermutation() {
    if (!copiesOnce || sources.length != inputSize) {
      return false;
    }
    for (int source : sources) {
      if (source < 0) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns {@code reader} on this selection's input, or as it is if that is inexact or wasteful.
   */
  Layer foldedInto(Layer reader, MemoryBudget budget) {
    if (!(reader instanceof Layer.Affine affine)) {
      return reader;
    }
    return affine.acceptKind(
        new Layer.Affine.Kinds<Layer>() {
          @Override
          public Layer sparse(Layer.Sparse layer) {
            return copiesOnce || isElementwise(layer) ? into(layer, budget) : layer;
          }

          @Override
          public Layer dense(Layer.Dense layer) {
            // A layer that reads only zeros must stay a constant.
            boolean reads = Arrays.stream(sources).anyMatch(source -> source >= 0);
            boolean pays = reads && inputSize <= 2L * sources.length;
            return copiesOnce && pays ? into(layer, budget) : layer;
          }

          @Override
          public Layer convolution(Layer.Convolution layer) {
            return into(layer);
          }
        });
  }

  /** Returns the rows of an elementwise layer in this selection's order. */
  Layer.Sparse rowsOf(Layer.Sparse layer, MemoryBudget budget) {
    SparseRows rows = new SparseRows(budget, sources.length, sources.length);
    for (int source : sources) {
      if (source >= 0 && layer.starts()[source] < layer.starts()[source + 1]) {
        int at = layer.starts()[source];
        rows.term(layer.columns()[at], layer.weights()[at]);
      }
      rows.endRow(source < 0 ? 0 : layer.bias()[source]);
    }
    return rows.over(layer.input());
  }

  private Layer into(Layer.Sparse reader, MemoryBudget budget) {
    SparseRows rows = new SparseRows(budget, reader.size(), reader.columns().length);
    for (int j = 0; j < reader.size(); j++) {
      for (int k = reader.starts()[j]; k < reader.starts()[j + 1]; k++) {
        rows.term(sources[reader.columns()[k]], reader.weights()[k]);
      }
      rows.endRow(reader.bias()[j]);
    }
    return rows.over(input);
  }

  private Layer into(Layer.Dense reader, MemoryBudget budget) {
    int size = reader.size();
    Numbers weights = reader.numbers().spreadRows(budget, size, sources, inputSize);
    return new Layer.Dense(input, weights, reader.bias());
  }

  /** A border of zeros round each channel becomes the convolution's own padding. */
  private Layer into(Layer.Convolution reader) {
    Window window = reader.window();
    int width = window.columns().input();
    int positions = window.inputPositions();
    int first = 0;
    int last = positions - 1;
    while (first < last && sources[first] < 0) {
      first++;
    }
    while (first < last && sources[last] < 0) {
      last--;
    }
    int top = first / width;
    int left = first % width;
    int innerHeight = last / width - top + 1;
    int innerWidth = last % width - left + 1;
    if ((long) window.inputChannels() * innerHeight * innerWidth != inputSize) {
      return reader;
    }
    for (int j = 0; j < sources.length; j++) {
      int row = j % positions / width - top;
      int column = j % width - left;
      boolean inside = row >= 0 && row < innerHeight && column >= 0 && column < innerWidth;
      if (sources[j] != (inside ? (j / positions * innerHeight + row) * innerWidth + column : -1)) {
        return reader;
      }
    }
    Window padded =
        new Window(
            window.inputChannels(),
            window.outputChannels(),
            window.groups(),
            narrowed(window.rows(), innerHeight, top),
            narrowed(window.columns(), innerWidth, left));
    return new Layer.Convolution(input, padded, reader.numbers(), reader.bias());
  }

  private static Window.Axis narrowed(Window.Axis axis, int input, int border) {
    return new Window.Axis(
        input, axis.output(), axis.taps(), axis.stride(), axis.dilation(), axis.padding() + border);
  }
}
