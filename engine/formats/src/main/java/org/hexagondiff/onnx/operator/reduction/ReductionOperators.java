package org.hexagondiff.onnx.operator.reduction;

import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class ReductionOperators {
  private ReductionOperators() {}

  public static void addTo(OperatorTable table) {

    table.put("GlobalMaxPool", new Reduce(Aggregate.MAX, true));
    table.put("GlobalAveragePool", new Reduce(Aggregate.MEAN, true));
    table.put("ReduceMax", new Reduce(Aggregate.MAX, false));
    table.put("ReduceMin", new Reduce(Aggregate.MIN, false));
    table.put("ReduceL1", new Reduce(Aggregate.L1, false));
    table.put("ReduceL2", new Reduce(Aggregate.L2, false));
    table.put("ReduceSumSquare", new Reduce(Aggregate.SUM_SQUARE, false));
    table.put("ReduceLogSum", new Reduce(Aggregate.LOG_SUM, false));
    table.put("ReduceLogSumExp", new Reduce(Aggregate.LOG_SUM_EXP, false));
    table.put("ReduceProd", new Reduce(Aggregate.PRODUCT, false));
    table.put("CumSum", Cumulative.SUM);
    table.put("CumProd", Cumulative.PRODUCT);
    table.put("Einsum", new Einsum());
    table.put("ReduceMean", new Reduce(Aggregate.MEAN, false));
    table.put("ReduceSum", new Reduce(Aggregate.SUM, false));
  }
}
