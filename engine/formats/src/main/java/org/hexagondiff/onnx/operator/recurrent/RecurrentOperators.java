package org.hexagondiff.onnx.operator.recurrent;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class RecurrentOperators {
  private RecurrentOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("RNN", Recurrent.RNN);
    table.put("GRU", Recurrent.GRU);
    table.put("LSTM", Recurrent.LSTM);
    table.putRuntime("DynamicQuantizeLSTM", Recurrent.DYNAMIC_LSTM);
  }
}
