package org.hexagondiff.onnx.operator.reduction;

import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** CumSum and CumProd. */
enum Cumulative implements OnnxOperator {
  SUM,
  PRODUCT;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    int axis = Shapes.axis((int) call.scalar(1), x.rank());
    int own = call.attributes.flag("exclusive", false) ? 0 : 1;
    boolean reverse = call.attributes.flag("reverse", false);
    return this == SUM ? sums(call, x, axis, own, reverse) : products(call, x, axis, own, reverse);
  }

  /** Each round doubles the run that an element covers. */
  private static Value products(NodeCall call, Value x, int axis, int own, boolean reverse) {
    int sign = reverse ? -1 : 1;
    Value products = own == 1 ? x : shifted(call, x, axis, sign);
    for (int run = 1; run < x.shape()[axis]; run *= 2) {
      products = call.times(products, shifted(call, products, axis, sign * run));
    }
    return products;
  }

  /** Moves a tensor along an axis, and fills the places left behind with ones. */
  private static Value shifted(NodeCall call, Value x, int axis, int distance) {
    int length = x.shape()[axis];
    int[] visited =
        call.budget.ints(length, i -> i - distance < length ? Math.max(-1, i - distance) : -1);
    double[] ones = call.budget.doubles(length, i -> visited[i] < 0 ? 1 : 0);
    Value moved = call.along(x, axis, visited);
    int[] column = Shapes.column(x.rank(), axis, length);
    return call.plus(moved, new Constant(x.type(), column, ones));
  }

  /** Each element is a group of those before it. */
  private static Value sums(NodeCall call, Value x, int axis, int own, boolean reverse) {
    int length = x.shape()[axis];
    int stride = Shapes.size(x.shape(), axis + 1, x.rank());
    int[] counts = call.budget.ints(x.size());
    int[] starts = call.budget.ints(counts.length + 1L);
    int[] members = call.budget.ints(counts.length * (length + 1L) / 2);
    for (int j = 0; j < counts.length; j++) {
      int at = j / stride % length;
      counts[j] = (reverse ? length - 1 - at : at) + own;
      starts[j + 1] = starts[j] + counts[j];
      for (int i = 0; i < counts[j]; i++) {
        members[starts[j] + i] = j + ((reverse ? length - 1 - i : i) - at) * stride;
      }
    }
    return Aggregate.SUM.of(call, x, x.shape(), starts, members, counts);
  }
}
