package org.hexagondiff.lowering;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Copies of one tensor's elements in another arrangement. */
public final class Layouts {
  private Layouts() {}

  /** Replaces an axis by the shape of the indices, which may count from its end. */
  public static Value gathered(NodeBuilder node, Value x, int axis, int[] indices, int[] inserted) {
    int length = x.shape()[axis];
    int[] visited = node.budget.ints(indices.length, i -> Shapes.index(indices[i], length));
    return node.along(x, axis, visited)
        .reshaped(Shapes.spliced(x.shape(), axis, inserted, axis + 1));
  }

  public static Value tiled(NodeBuilder node, Value x, int[] repeats) {
    if (repeats.length != x.rank()) {
      throw new Refusal("repeats has " + repeats.length + " entries for " + x.rank() + " axes");
    }
    Indexing indexing = new Indexing(node.budget, x.shape());
    for (int axis = 0; axis < repeats.length; axis++) {
      int length = x.shape()[axis];
      int[] visited =
          node.budget.ints(Shapes.dimension((long) length * repeats[axis]), i -> i % length);
      indexing.visit(axis, visited);
    }
    return node.rearranged(x, indexing);
  }

  /** Moves square blocks of an image from its positions to its channels. */
  public static Value spaceToDepth(NodeBuilder node, Value x, int side) {
    int area = area(x, side);
    int[] s = x.shape();
    int[] cut = {s[0], s[1], s[2] / side, side, s[3] / side, side};
    return moved(node, x, cut, 0, 3, 5, 1, 2, 4).reshaped(s[0], s[1] * area, cut[2], cut[4]);
  }

  /** The reverse, from channels that are [row, column, channel] or [channel, row, column]. */
  public static Value depthToSpace(NodeBuilder node, Value x, int side, boolean channelFirst) {
    int area = area(x, side);
    int[] s = x.shape();
    int channels = s[1] / area;
    Value spread =
        channelFirst
            ? moved(node, x, new int[] {s[0], channels, side, side, s[2], s[3]}, 0, 1, 4, 2, 5, 3)
            : moved(node, x, new int[] {s[0], side, side, channels, s[2], s[3]}, 0, 3, 4, 1, 5, 2);
    return spread.reshaped(s[0], channels, s[2] * side, s[3] * side);
  }

  private static int area(Value x, int side) {
    if (x.rank() != 4 || side < 1) {
      throw new Refusal("it needs 4 dimensions and a positive blocksize");
    }
    return Shapes.dimension((long) side * side);
  }

  private static Value moved(NodeBuilder node, Value x, int[] cut, int... order) {
    if (Shapes.size(cut) != x.size()) {
      throw new Refusal(
          "the shape " + Arrays.toString(x.shape()) + " does not split into its blocks");
    }
    return node.transposed(x.reshaped(cut), order);
  }
}
