package org.hexagondiff.onnx.operator.reduction;

import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Value;

/** What pooling and reduction do with each group of neurons. */
public enum Aggregate {
  MAX,
  MEAN,
  SUM;

  /**
   * Group {@code g} is {@code members[starts[g]]} up to the next start. Its mean is its sum over
   * {@code counts[g]}.
   */
  Computed of(NodeCall call, Value input, int[] shape, int[] starts, int[] members, int[] counts) {
    if (this == MAX) {
      Computed x = call.ordered(input);
      return x.picked(shape, call.graph.max(call.name, x.tensor(), starts, members));
    }
    Computed x = call.real(input);
    SparseRows rows = new SparseRows(call.budget, counts.length, starts[counts.length]);
    boolean exact = true;
    for (int g = 0; g < counts.length; g++) {
      int divisor = this == MEAN ? counts[g] : 1;
      exact &= Integer.bitCount(divisor) == 1;
      for (int k = starts[g]; k < starts[g + 1]; k++) {
        rows.term(members[k], 1.0 / divisor);
      }
      rows.endRow(0);
    }
    // The rounded reciprocal of an int tells which int it was, so one recipe serves every mean.
    String recipe = exact ? "" : "mean";
    return x.next(call.graph.add(call.name, rows.over(x.tensor()), recipe)).reshaped(shape);
  }
}
