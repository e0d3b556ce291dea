package org.hexagondiff.bound.forward;

import static org.hexagondiff.kernel.symbol.Symbols.BATCH;

import org.hexagondiff.bound.rows.Range;

/** The first symbols of a pass: one for each free input, unless the box is all but a point. */
public final class InputSymbols {
  /** So few symbols cost no more than none. */
  private static final int FEW = 2 * BATCH;

  /** The input behind each symbol. */
  private final int[] inputs;

  private int count;

  InputSymbols(int size) {
    inputs = new int[size];
  }

  /** About how many of a box's inputs get a symbol. */
  public static int count(Range box) {
    int free = 0;
    double radii = 0;
    double sizes = 0;
    for (int input = 0; input < box.lower.length; input++) {
      free += box.lower[input] < box.upper[input] ? 1 : 0;
      radii += 0.5 * (box.upper[input] - box.lower[input]);
      sizes += box.magnitude(input);
    }
    return free <= FEW || FormWriter.isDue(radii, sizes, 0) ? free : 0;
  }

  /** Whether a batch holds inputs, and not gaps. */
  boolean holds(int batch) {
    return batch * BATCH < count;
  }

  void write(FormWriter writer) {
    Cells cells = writer.start(0, 0);
    boolean promotes = count(writer.range) > 0;
    count = 0;
    for (int cell = 0; cell < cells.count; cell++) {
      for (int k = cells.starts[cell]; k < cells.starts[cell + 1]; k++) {
        int input = cells.members[k];
        writer.skip(input);
        if (promotes && writer.promote(input) != FormWriter.NO_SYMBOL) {
          inputs[count++] = input;
        }
      }
      writer.combination.nextCell(false);
    }
  }

  /** Adds to each input's share a multiple of how far it moves a neuron. */
  void addShares(AffineForms forms, int neuron, double weight, double[] shares) {
    if (!forms.varies(neuron)) {
      return;
    }
    int cell = forms.cells.of[neuron];
    for (int tile = forms.firstTile[cell]; tile < forms.firstTile[cell + 1]; tile++) {
      int first = forms.batches.get(tile) * BATCH;
      int at = forms.at(cell, tile) + forms.strip[neuron];
      for (int symbol = first; symbol < Math.min(count, first + BATCH); symbol++) {
        shares[inputs[symbol]] += weight * Math.abs(forms.data[at + symbol - first]);
      }
    }
  }
}
