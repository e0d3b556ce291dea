package org.hexagondiff.bound.forward;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.symbol.Symbols;
import org.hexagondiff.pair.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each tensor's cells: the positions of the convolution that computes it or is going to
 * read it, or else those of its input.
 */
final class Grouping {
  /** A group with fewer outputs is no matrix product, but a list of terms. */
  private static final int NARROW = 4;

  private Grouping() {}

  static Cells[] of(Pair pair) {
    @Nullable Cells[] asked = asked(pair);
    Cells[] cells = new Cells[asked.length];
    Map<Window, Cells> outputs = new HashMap<>();
    for (int tensor = 0; tensor < cells.length; tensor++) {
      Layer layer = pair.layer(tensor);
      Field field = layer.field();
      Cells own = asked[tensor];
      cells[tensor] =
          switch (field.shape) {
            case EVERYTHING -> Cells.chunks(layer.size(), layer.size());
            case WINDOW ->
                outputs.computeIfAbsent(
                    field.window(), w -> Cells.outputs(w, isNarrow(w) ? 1 : w.groups()));
            case LISTED ->
                own != null ? own : new Cells(field.firstRead(cells[layer.inputs()[0]].of));
            case OWN_PLACE, GROUP -> own != null ? own : inherited(pair, layer, cells);
            case NOTHING, ROW_AND_COLUMN ->
                own != null ? own : Cells.chunks(layer.size(), Symbols.BATCH);
          };
    }
    return cells;
  }

  /** Those of the first input. But where a sum joins two tensors, each brings its own. */
  private static Cells inherited(Pair pair, Layer layer, Cells[] cells) {
    Cells first = cells[layer.inputs()[0]];
    if (!(layer instanceof Layer.Sum sum && pair.layer(sum.left()) instanceof Layer.Sparse left)) {
      return first;
    }
    int[] of = first.of.clone();
    for (int j = 0; j < of.length; j++) {
      of[j] =
          left.starts()[j] < left.starts()[j + 1] ? of[j] : first.count + cells[sum.right()].of[j];
    }
    return Arrays.equals(of, first.of) ? first : new Cells(of);
  }

  static boolean isNarrow(Window window) {
    return window.groups() > 1 && window.outputsPerGroup() < NARROW;
  }

  /** For each tensor, the cells of a convolution that is going to read it, if there is one. */
  private static @Nullable Cells[] asked(Pair pair) {
    @Nullable Cells[] asked = new Cells[pair.nodes().size()];
    Map<Window, Cells> inputs = new HashMap<>();
    for (int tensor = asked.length - 1; tensor > 0; tensor--) {
      Layer layer = pair.layer(tensor);
      Field field = layer.field();
      Cells own = asked[tensor];
      for (int input : layer.inputs()) {
        int size = pair.layer(input).size();
        Cells passed =
            switch (field.shape) {
              case WINDOW -> inputs.computeIfAbsent(field.window(), Cells::inputs);
              case LISTED -> own == null ? null : ofReaders(field, own, size);
              case OWN_PLACE, GROUP, ROW_AND_COLUMN -> size == layer.size() ? own : null;
              case NOTHING, EVERYTHING -> null;
            };
        asked[input] = passed == null ? asked[input] : passed;
      }
    }
    return asked;
  }

  /** Puts each input of a listed field in the cell of its last reader. */
  private static Cells ofReaders(Field field, Cells readers, int inputs) {
    int[] of = new int[inputs];
    for (int neuron = 0; neuron < readers.of.length; neuron++) {
      for (int k = field.start(neuron); k < field.start(neuron + 1); k++) {
        of[field.column(k)] = readers.of[neuron];
      }
    }
    return new Cells(of);
  }
}
