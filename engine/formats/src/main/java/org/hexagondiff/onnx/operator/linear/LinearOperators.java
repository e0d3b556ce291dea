package org.hexagondiff.onnx.operator.linear;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;

/**
 * The table of this family. Gemm is {@code alpha * A * B + beta * C}, with either factor
 * transposed.
 */
public enum LinearOperators implements OnnxOperator {
  MAT_MUL,
  GEMM;

  public static void addTo(OperatorTable table) {
    table.put("Gemm", GEMM);
    table.put("MatMul", MAT_MUL);
    table.put("Conv", Sliding.CONV);
    table.put("ConvTranspose", Sliding.CONV_TRANSPOSE);
    table.put("MaxPool", Sliding.MAX_POOL);
    table.put("AveragePool", Sliding.AVERAGE_POOL);
  }

  @Override
  public Value lower(NodeCall call) {
    if (this == MAT_MUL) {
      return MatrixProducts.of(call, call.value(0), call.value(1));
    }
    Value a = matrix(call, 0, "transA");
    Value b = matrix(call, 1, "transB");
    double beta = call.attributes.number("beta", 1);
    Value c =
        call.has(2)
            ? MatrixProducts.scaled(call, call.value(2), beta)
            : Constant.scalar(a.type(), 0);
    return MatrixProducts.general(call, call.attributes.number("alpha", 1), a, b, c);
  }

  private static Value matrix(NodeCall call, int index, String transposed) {
    Value value = call.value(index);
    if (value.rank() != 2) {
      throw new Refusal("input " + (index + 1) + " has " + value.rank() + " dimensions, not 2");
    }
    return call.attributes.flag(transposed, false) ? call.transposed(value, 1, 0) : value;
  }
}
