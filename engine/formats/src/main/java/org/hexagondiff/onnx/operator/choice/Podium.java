package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * The first places of a ranking along an axis.
 *
 * @param rows the scores, with that axis last
 * @param holders for each row, place and score: whether that score takes the place
 * @param shape that of the results
 */
record Podium(Reals reals, Value rows, Value holders, int axis, int[] shape) {
  static Podium of(Reals reals, Value x, int axis, int count, boolean largest, boolean earlier) {
    if (x.size() == 0) {
      throw new Refusal("its input is empty");
    }
    NodeCall call = reals.call();
    int length = x.shape()[axis];
    int groups = x.size() / length;
    Value box =
        x.reshaped(
            Shapes.size(x.shape(), 0, axis), length, Shapes.size(x.shape(), axis + 1, x.rank()));
    Value rows = call.transposed(box, 0, 2, 1).reshaped(groups, 1, length);
    Value ranks =
        length == 1
            ? call.broadcast(Constant.scalar(0), rows.shape())
            : new Ranks(reals, rows, largest).ofAll(earlier);
    Value holders = reals.same(ranks, reals.counting(0, count).reshaped(count, 1));
    return new Podium(reals, reals.of(rows), holders, axis, Shapes.with(x.shape(), axis, count));
  }

  Value values() {
    return restored(reals.product(holders, rows.reshaped(rows.shape()[0], length(), 1)));
  }

  Value indices() {
    Value sums = reals.total(reals.times(holders, reals.counting(0, length())), 2);
    return restored(reals.clipped(sums, new Hull(0, length() - 1)));
  }

  private int length() {
    return rows.shape()[2];
  }

  private Value restored(Value x) {
    int inner = Shapes.size(shape, axis + 1, shape.length);
    Value box = x.reshaped(Shapes.size(shape, 0, axis), inner, shape[axis]);
    return reals.call().transposed(box, 0, 2, 1).reshaped(shape);
  }
}
