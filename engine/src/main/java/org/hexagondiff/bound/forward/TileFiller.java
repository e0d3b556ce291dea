package org.hexagondiff.bound.forward;

import static org.hexagondiff.bound.forward.Combination.END;
import static org.hexagondiff.bound.forward.Combination.END_TERM;
import static org.hexagondiff.bound.forward.Combination.FIRST_TERM;
import static org.hexagondiff.bound.forward.Combination.NEXT;
import static org.hexagondiff.bound.forward.Combination.SOURCE;
import static org.hexagondiff.bound.forward.Combination.STORE;
import static org.hexagondiff.kernel.symbol.Symbols.BATCH;

import java.util.Arrays;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.symbol.Symbols;
import org.jspecify.annotations.Nullable;

/** Computes the coefficients and radii of one cell at a time, on one thread. */
final class TileFiller {
  private final Combination combination;
  private final AffineForms[] stores;
  private final double gamma;
  private final int[] outer;
  private final int[] inner;
  private final int[] sources;
  private double[] sums = new double[0];

  TileFiller(Combination combination, AffineForms[] stores, int widest, double gamma) {
    this.combination = combination;
    this.stores = stores;
    this.gamma = gamma;
    outer = new int[widest];
    inner = new int[widest];
    sources = new int[widest];
  }

  /**
   * Fills a cell's tiles.
   *
   * @param matrix the weights of a matrix product, or null if each term has its own
   * @param perColumn how many neighbouring neurons share one column of those weights
   * @param columns after how many columns they start again
   */
  void fill(AffineForms out, int cell, double @Nullable [] matrix, int perColumn, int columns) {
    int length = out.tileLength[cell];
    int end = out.firstTile[cell + 1];
    if (length == 0 || out.firstTile[cell] == end) {
      return;
    }
    if (sums.length < length) {
      sums = new double[2 * length];
    }
    Arrays.fill(sums, 0, length, 0);
    if (matrix != null) {
      listColumns(out, cell, perColumn, columns);
    }
    Symbols kernel = Kernels.symbols();
    for (int tile = out.firstTile[cell]; tile < end; tile++) {
      int at = out.at(cell, tile);
      if (matrix == null) {
        scatter(kernel, combination.heads.get(tile), out.data, at, length);
      } else {
        multiply(kernel, combination.heads.get(tile), matrix, out.data, at, length);
      }
      kernel.addSizes(out.data, at, length, sums);
    }
    storeRadii(out, cell);
  }

  private void listColumns(AffineForms out, int cell, int perColumn, int columns) {
    for (int k = out.cells.starts[cell]; k < out.cells.starts[cell + 1]; k++) {
      int neuron = out.cells.members[k];
      if (out.strip[neuron] != AffineForms.NO_STRIP) {
        outer[out.strip[neuron] / BATCH] = neuron / perColumn % columns;
      }
    }
  }

  private void multiply(
      Symbols kernel, int head, double[] matrix, double[] to, int at, int length) {
    int[] visits = combination.visits;
    int[] reads = combination.reads;
    int[] writes = combination.writes;
    int count = 0;
    for (int visit = head; visit != END; visit = visits[visit + NEXT]) {
      int source = visits[visit + SOURCE];
      for (int k = visits[visit + FIRST_TERM], end = visits[visit + END_TERM]; k < end; k++) {
        inner[count] = writes[k];
        sources[count++] = source + reads[k];
      }
    }
    double[] from = stores[visits[head + STORE]].data;
    kernel.multiply(matrix, outer, length / BATCH, inner, sources, count, from, to, at);
  }

  private void scatter(Symbols kernel, int head, double[] to, int at, int length) {
    Arrays.fill(to, at, at + length, 0);
    int[] visits = combination.visits;
    for (int visit = head; visit != END; visit = visits[visit + NEXT]) {
      if (visits[visit + STORE] == END) {
        to[at + visits[visit + SOURCE]] += combination.fresh.get(visits[visit + FIRST_TERM]);
      } else {
        kernel.scatter(
            combination.weights,
            combination.reads,
            combination.writes,
            visits[visit + FIRST_TERM],
            visits[visit + END_TERM],
            stores[visits[visit + STORE]].data,
            visits[visit + SOURCE],
            to,
            at);
      }
    }
  }

  private void storeRadii(AffineForms out, int cell) {
    for (int k = out.cells.starts[cell]; k < out.cells.starts[cell + 1]; k++) {
      int neuron = out.cells.members[k];
      int strip = out.strip[neuron];
      if (strip != AffineForms.NO_STRIP) {
        double sum = 0;
        for (int lane = 0; lane < BATCH; lane++) {
          sum += sums[strip + lane];
        }
        out.radius[neuron] = sum + gamma * sum;
      }
    }
  }
}
