package org.hexagondiff.lowering;

import java.util.Locale;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** What fills the border of a padded tensor. */
public enum Padding {
  CONSTANT,
  EDGE,
  REFLECT,
  WRAP;

  /** The pads are those before each listed axis, then those after each. A negative one crops. */
  public Value of(NodeBuilder node, Value value, int[] axes, int[] pads, double fill) {
    // Integers are padded with a code, so they must be held as codes.
    Value x = value instanceof Computed ? node.computed(value) : value;
    if (pads.length != 2 * axes.length) {
      throw new Refusal("pads has " + pads.length + " entries for " + axes.length + " axes");
    }
    Shapes.marked(axes, x.rank());
    Indexing indexing = new Indexing(node.budget, x.shape());
    for (int i = 0; i < axes.length; i++) {
      int axis = Shapes.axis(axes[i], x.rank());
      indexing.visit(axis, visited(node, x.shape()[axis], pads[i], pads[axes.length + i]));
    }
    int[] sources = indexing.sources();
    Value padded = node.selected(x, indexing.shape(), sources);
    if (fill == 0 || this != CONSTANT) {
      return padded;
    }
    double[] border = node.budget.doubles(sources.length);
    for (int j = 0; j < border.length; j++) {
      border[j] = sources[j] < 0 ? fill : 0;
    }
    Constant shift = new Constant(x.type(), padded.shape(), border);
    if (padded instanceof Computed y && !y.type().isFloating()) {
      return y.picked(y.shape(), node.affine(y, Constant.scalar(1), shift).tensor());
    }
    return node.plus(padded, shift);
  }

  private int[] visited(NodeBuilder node, int length, int before, int after) {
    int[] visited = node.budget.ints(Shapes.dimension((long) length + before + after));
    int start = (int) Math.min(length, Math.max(0, -(long) before));
    int kept = Shapes.dimension((long) length + Math.min(0, before) + Math.min(0, after));
    boolean copies = this != CONSTANT;
    int most = this == REFLECT ? kept - 1 : this == WRAP ? kept : Integer.MAX_VALUE;
    if (copies && (kept == 0 || Math.max(before, after) > most)) {
      throw new Refusal(
          "an axis of length "
              + kept
              + " is too short to pad in mode "
              + name().toLowerCase(Locale.ROOT));
    }
    for (int i = 0; i < visited.length; i++) {
      int at = i - Math.max(0, before);
      if (at >= 0 && at < kept) {
        visited[i] = start + at;
      } else {
        visited[i] =
            switch (this) {
              case EDGE -> start + (at < 0 ? 0 : kept - 1);
              case REFLECT -> start + (at < 0 ? -at : 2 * (kept - 1) - at);
              case WRAP -> start + Math.floorMod(at, kept);
              case CONSTANT -> -1;
            };
      }
    }
    return visited;
  }
}
