package org.hexagondiff.onnx.operator.normalisation;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class NormalisationOperators {
  private NormalisationOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("BatchNormalization", Standardise.BATCH);
    table.put("LayerNormalization", Standardise.LAYER);
    table.put("RMSNormalization", Standardise.RMS);
    table.put("SimplifiedLayerNormalization", Standardise.RMS);
    table.put("InstanceNormalization", Standardise.INSTANCE);
    table.put("GroupNormalization", Standardise.GROUP);
    table.put("MeanVarianceNormalization", Standardise.MEAN_VARIANCE);
    table.put("LpNormalization", Standardise.LP);
    table.put("Softmax", Softmax.PLAIN);
    table.put("LogSoftmax", Softmax.LOGARITHMIC);
  }
}
