package org.hexagondiff.onnx.operator.reduction;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class ReductionOperators {
  private ReductionOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("MaxPool", new Pool(Aggregate.MAX));
    table.put("AveragePool", new Pool(Aggregate.MEAN));
    table.put("GlobalMaxPool", Reduce.spatial(Aggregate.MAX));
    table.put("GlobalAveragePool", Reduce.spatial(Aggregate.MEAN));
    table.put("ReduceMax", Reduce.listed(Aggregate.MAX));
    table.put("ReduceMin", Reduce.listed(Aggregate.MIN));
    table.put("ReduceL1", Reduce.listed(Aggregate.L1));
    table.put("ReduceL2", Reduce.listed(Aggregate.L2));
    table.put("ReduceSumSquare", Reduce.listed(Aggregate.SUM_SQUARE));
    table.put("ReduceLogSum", Reduce.listed(Aggregate.LOG_SUM));
    table.put("ReduceLogSumExp", Reduce.listed(Aggregate.LOG_SUM_EXP));
    table.put("ReduceProd", Reduce.listed(Aggregate.PRODUCT));
    table.put("CumSum", Cumulative.SUM);
    table.put("CumProd", Cumulative.PRODUCT);
    table.put("Einsum", new Einsum());
    table.put("ReduceMean", Reduce.listed(Aggregate.MEAN));
    table.put("ReduceSum", Reduce.listed(Aggregate.SUM));
  }
}
