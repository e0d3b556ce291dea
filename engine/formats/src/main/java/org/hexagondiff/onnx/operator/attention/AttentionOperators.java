package org.hexagondiff.onnx.operator.attention;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class AttentionOperators {
  private AttentionOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Attention", new Attention());
    table.put("RotaryEmbedding", Rotary.STANDARD);
    table.putRuntime("Attention", RuntimeAttention.PROJECTING);
    table.putRuntime("QAttention", RuntimeAttention.QUANTISED);
    table.putRuntime("MultiHeadAttention", RuntimeAttention.MULTI_HEAD);
    table.putRuntime("GroupQueryAttention", RuntimeAttention.GROUP_QUERY);
    table.putRuntime("RotaryEmbedding", Rotary.RUNTIME);
  }
}
