package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** 1 at the first of the largest values along an axis, and 0 elsewhere. */
final class Hardmax implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    int[] shape = x.shape();
    int axis = Shapes.axis(call.attributes.integer("axis", call.opset < 13 ? 1 : -1), x.rank());
    int inner = Shapes.size(shape, axis + 1, shape.length);
    // Before opset 13 all axes from this one on count as one.
    int length = call.opset < 13 ? shape[axis] * inner : shape[axis];
    int stride = call.opset < 13 ? 1 : inner;
    if (length == 1) {
      return call.affine(x, Constant.scalar(0), Constant.scalar(1));
    }
    int pairs = Shapes.size(new int[] {x.size(), length - 1}) / 2;
    SparseRows differences = new SparseRows(call.budget, pairs, 2L * pairs);
    SparseRows largest = new SparseRows(call.budget, x.size(), 2L * pairs);

    // Each neuron is compared with those before it, which it must exceed.
    int[] firstPair = call.budget.ints(x.size());
    for (int j = 0, pair = 0; j < x.size(); j++) {
      firstPair[j] = pair;
      for (int back = 1; back <= j / stride % length; back++, pair++) {
        differences.term(j - back * stride, -1);
        differences.term(j, 1);
        differences.endRow(0);
      }
    }
    for (int j = 0; j < x.size(); j++) {
      int place = j / stride % length;
      for (int back = 1; back <= place; back++) {
        largest.term(firstPair[j] + back - 1, 1);
      }
      for (int ahead = 1; place + ahead < length; ahead++) {
        largest.term(firstPair[j + ahead * stride] + ahead - 1, -1);
      }
      largest.endRow(0.5 - place);
    }
    int larger = step(call, differences.over(x.tensor()));
    return x.next(step(call, largest.over(larger)));
  }

  private static int step(NodeCall call, Layer layer) {
    return call.graph.activate(call.name, call.graph.add(call.name, layer), Activations.STEP_ABOVE);
  }
}
