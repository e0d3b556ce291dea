package org.hexagondiff.onnx.operator.resampling;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class ResamplingOperators {
  private ResamplingOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("ConvTranspose", new ConvTranspose());
    table.put("Resize", new Resize());
    table.put("Upsample", new Resize());
  }
}
