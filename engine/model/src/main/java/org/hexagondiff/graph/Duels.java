package org.hexagondiff.graph;

/** Compares neurons two by two, some of which may be {@link Masks masked}. */
public record Duels(GraphBuilder graph, String name) {
  /**
   * Adds a tensor with the sign of {@code in[firsts[k]] - in[seconds[k]] + handicap}. A mask
   * swallows its neuron's value, as it does in float32.
   */
  public int leads(int input, int[] firsts, int[] seconds, double handicap) {
    double[] levels = graph.masks.levels(input);
    SparseRows rows = new SparseRows(graph.budget(), firsts.length, 2L * firsts.length);
    for (int k = 0; k < firsts.length; k++) {
      int a = firsts[k];
      int b = seconds[k];
      if (levels != null && Math.min(levels[a], levels[b]) <= Masks.BOTTOM) {
        rows.endRow(Integer.signum(Double.compare(levels[a], levels[b])) + handicap);
      } else {
        rows.term(Math.min(a, b), a < b ? 1 : -1);
        rows.term(Math.max(a, b), a < b ? -1 : 1);
        rows.endRow(handicap);
      }
    }
    return graph.add(name, rows.over(graph.masks.cleared(input)));
  }
}
