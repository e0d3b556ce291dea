package org.hexagondiff.onnx.operator.normalisation;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class NormalisationOperators {
  private NormalisationOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("BatchNormalization", new BatchNormalization());
    table.put("Softmax", Softmax.PLAIN);
    table.put("LogSoftmax", Softmax.LOGARITHMIC);
  }
}
