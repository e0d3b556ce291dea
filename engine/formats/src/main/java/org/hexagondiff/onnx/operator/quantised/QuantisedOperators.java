package org.hexagondiff.onnx.operator.quantised;

import java.util.List;
import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class QuantisedOperators {
  private QuantisedOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("QuantizeLinear", QuantizeLinear.FORWARD);
    table.put("DequantizeLinear", QuantizeLinear.BACK);
    table.put("QLinearConv", QLinearProduct.CONV);
    table.put("QLinearMatMul", QLinearProduct.MAT_MUL);
    table.putRuntime("QuantizeLinear", QuantizeLinear.FORWARD);
    table.putRuntime("DequantizeLinear", QuantizeLinear.BACK);
    table.putRuntime("QGemm", QLinearProduct.GEMM);
    table.putRuntime("QLinearAdd", QLinear.ADD);
    table.putRuntime("QLinearMul", QLinear.MUL);
    table.putRuntime("QLinearConcat", QLinear.CONCAT);
    table.putRuntime("QLinearAveragePool", QLinear.AVERAGE_POOL);
    table.putRuntime("QLinearGlobalAveragePool", QLinear.GLOBAL_AVERAGE_POOL);
    table.putRuntime("QLinearLeakyRelu", QLinear.LEAKY_RELU);
    table.putRuntime("QLinearSigmoid", QLinear.SIGMOID);
    table.putRuntime("QLinearSoftmax", QLinear.SOFTMAX);
    // The last two are the earlier names of QONNX's domain.
    for (String domain :
        List.of("qonnx.custom_op.general.", "finn.custom_op.general.", "onnx.brevitas.")) {
      table.put(domain + "Quant", Qonnx.INT_QUANT);
      table.put(domain + "IntQuant", Qonnx.INT_QUANT);
      table.put(domain + "BipolarQuant", Qonnx.BIPOLAR_QUANT);
      table.put(domain + "Trunc", Qonnx.TRUNC);
    }
  }
}
