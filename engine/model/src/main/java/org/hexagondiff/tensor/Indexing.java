package org.hexagondiff.tensor;

import org.hexagondiff.graph.MemoryBudget;

/** A rearrangement in which each axis of the result walks along one axis of the source. */
public final class Indexing {
  private final MemoryBudget budget;
  private final int[] source;
  private final int[] axes;
  private final int[][] coordinates;

  /** Starts as the identity. */
  public Indexing(MemoryBudget budget, int[] source) {
    this(budget, source, Shapes.range(source.length));
  }

  /** Starts as the transposition whose axis {@code a} is the source's {@code order[a]}. */
  public Indexing(MemoryBudget budget, int[] source, int[] order) {
    this.budget = budget;
    this.source = source;
    axes = order;
    coordinates = new int[source.length][];
  }

  public static int[] broadcast(MemoryBudget budget, int[] from, int[] to) {
    Indexing indexing = new Indexing(budget, Shapes.raised(from, to.length));
    for (int a = 0; a < to.length; a++) {
      if (indexing.source[a] != to[a]) {
        indexing.walk(a, 0, 0, to[a]);
      }
    }
    return indexing.sources();
  }

  /** Makes an axis visit the given coordinates; -1 stands for a zero from outside. */
  public Indexing visit(int axis, int[] visited) {
    coordinates[axis] = visited;
    return this;
  }

  public Indexing walk(int axis, int start, int step, int count) {
    int[] visited = budget.ints(count);
    for (int i = 0; i < count; i++) {
      visited[i] = start + i * step;
    }
    return visit(axis, visited);
  }

  public int[] shape() {
    int[] shape = new int[axes.length];
    for (int a = 0; a < shape.length; a++) {
      shape[a] = coordinates[a] == null ? source[axes[a]] : coordinates[a].length;
    }
    return shape;
  }

  /** For each element of the result, its flat index in the source or -1. */
  public int[] sources() {
    int[] shape = shape();
    int[] sources = budget.ints(Shapes.size(shape));
    int filled = Math.min(1, sources.length);
    for (int a = 0; a < shape.length; a++) {
      int stride = Shapes.size(source, axes[a] + 1, source.length);
      int[] visited = coordinates[a];
      int length = shape[a];
      // Backwards, so that each entry is read before its place is taken.
      for (int outer = filled - 1; outer >= 0; outer--) {
        int base = sources[outer];
        for (int i = 0; i < length; i++) {
          int at = visited == null ? i : visited[i];
          sources[outer * length + i] = base < 0 || at < 0 ? -1 : base + at * stride;
        }
      }
      filled *= length;
    }
    return sources;
  }
}
