package org.hexagondiff.onnx.operator.fused;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class FusedOperators {
  private FusedOperators() {}

  public static void addTo(OperatorTable table) {
    table.putRuntime("FusedConv", FusedForm.CONV);
    table.putRuntime("FusedGemm", FusedForm.GEMM);
    table.putRuntime("FusedMatMul", FusedForm.MAT_MUL);
    table.putRuntime("TransposeMatMul", FusedForm.MAT_MUL);
    table.putRuntime("SkipLayerNormalization", SkipNorm.LAYER);
    table.putRuntime("SkipSimplifiedLayerNormalization", SkipNorm.RMS);
    table.putRuntime("BiasGelu", FusedForm.BIAS_GELU);
    table.putRuntime("FastGelu", FusedForm.FAST_GELU);
    table.putRuntime("QuickGelu", FusedForm.QUICK_GELU);
  }
}
