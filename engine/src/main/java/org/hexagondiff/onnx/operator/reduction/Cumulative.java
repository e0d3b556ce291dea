package org.hexagondiff.onnx.operator.reduction;

import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;

/** CumSum: each element is a group of those before it on an axis. */
final class Cumulative implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    int axis = Shapes.axis((int) call.scalar(1), x.rank());
    int own = call.attributes.flag("exclusive", false) ? 0 : 1;
    boolean reverse = call.attributes.flag("reverse", false);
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
