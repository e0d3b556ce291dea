package org.hexagondiff.eval;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.hexagondiff.graph.Graph;

/** Gives a graph's tensors their arrays. One that nothing reads any more hands its own on. */
final class Buffers {
  /** For each tensor, those that its layer reads. */
  final int[][] reads;

  /** For each tensor, the last that reads it, or itself if none does. */
  final int[] lastReader;

  private final int[] sizes;

  Buffers(Graph graph) {
    reads = new int[graph.nodes().size()][];
    lastReader = new int[reads.length];
    sizes = new int[reads.length];
    for (int t = 0; t < reads.length; t++) {
      reads[t] = graph.layer(t).reads();
      sizes[t] = graph.layer(t).size();
      lastReader[t] = t;
      for (int input : reads[t]) {
        lastReader[input] = t;
      }
    }
  }

  /**
   * Fills the gaps in a list of arrays. No two tensors share one from where the first is computed
   * to where it is last read, so they serve a pass in either direction.
   *
   * @param kept the tensors whose arrays no other gets
   * @param inPlace those that may overwrite a tensor that they are the last to read
   */
  double[][] assign(double[][] arrays, BitSet kept, BitSet inPlace) {
    Map<Integer, ArrayDeque<double[]>> free = new HashMap<>();
    // A layer may read a tensor twice, but hands it on once.
    BitSet held = (BitSet) kept.clone();
    for (int t = 0; t < reads.length; t++) {
      if (inPlace.get(t)) {
        release(t, arrays, held, free);
      }
      if (arrays[t] == null) {
        ArrayDeque<double[]> spare = kept.get(t) ? null : free.get(sizes[t]);
        arrays[t] = spare == null || spare.isEmpty() ? new double[sizes[t]] : spare.pop();
      }
      if (!inPlace.get(t)) {
        release(t, arrays, held, free);
      }
    }
    return arrays;
  }

  private void release(
      int reader, double[][] arrays, BitSet held, Map<Integer, ArrayDeque<double[]>> free) {
    for (int t : reads[reader]) {
      if (lastReader[t] == reader && !held.get(t)) {
        held.set(t);
        free.putIfAbsent(sizes[t], new ArrayDeque<>());
        free.get(sizes[t]).push(arrays[t]);
      }
    }
  }
}
