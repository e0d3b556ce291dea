package org.hexagondiff.lowering;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * The first places of a ranking along an axis.
 *
 * @param rows the scores, with that axis last
 * @param placed for each row, place and score: whether that score takes the place
 * @param shape that of the results
 */
public record Ranking(Reals reals, Value rows, Value placed, int axis, int[] shape) {
  public static Ranking of(
      Reals reals, Value x, int axis, int count, boolean largest, boolean earlier) {
    if (x.size() == 0) {
      throw new Refusal("its input is empty");
    }
    int length = x.shape()[axis];
    int groups = x.size() / length;
    Value rows = reals.rows(x, axis).reshaped(groups, 1, length);
    Value ranks =
        length == 1
            ? reals.broadcast(Constant.scalar(0), rows.shape())
            : new Ranks(reals, rows, largest).ofAll(earlier);
    Value placed = reals.same(ranks, reals.counting(0, count).reshaped(count, 1));
    return new Ranking(reals, reals.of(rows), placed, axis, Shapes.with(x.shape(), axis, count));
  }

  public Value values() {
    return reals.fromRows(
        reals.product(placed, rows.reshaped(rows.shape()[0], length(), 1)), shape, axis);
  }

  public Value indices() {
    Value sums = reals.total(reals.times(placed, reals.counting(0, length())), 2);
    return reals.fromRows(reals.clipped(sums, new Hull(0, length() - 1)), shape, axis);
  }

  private int length() {
    return rows.shape()[2];
  }
}
