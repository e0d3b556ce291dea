package org.hexagondiff.onnx;

import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.HalfRounding;
import org.hexagondiff.tensor.ElementType;

/**
 * Which float16 results onnxruntime rounds on x86. It runs arithmetic in float32 there, and drops
 * the casts between two such nodes. Around any other node, a proof covers both.
 */
final class SessionHalves {
  /** Operators that are known to have no float16 kernel. */
  private static final Set<String> WIDENED =
      Set.of(
          ("Gemm MatMul Conv Add Sub Mul Div Relu LeakyRelu Tanh Sigmoid Softmax Erf"
                  + " AveragePool GlobalAveragePool BatchNormalization")
              .split(" ", -1));

  private final NodeGraph nodes;
  private final HalfRounding doubtful;

  SessionHalves(NodeGraph nodes, List<Step> steps) {
    this.nodes = nodes;
    doubtful = HalfRounding.perhaps(nodes.wiring(steps));
  }

  @SuppressWarnings("ReferenceEquality")
  HalfRounding of(Step step) {
    boolean cast = step.kind().equals("Cast");
    boolean widened = WIDENED.contains(step.kind());
    boolean kept = true;
    boolean dropped = cast || widened;
    for (Step reader : nodes.readers(step)) {
      boolean back = NodeGraph.casts(reader, ElementType.FLOAT32);
      kept &=
          reader == NodeGraph.OUTPUT || NodeGraph.is(reader, NodeGraph.QUANTISE) || (cast && back);
      dropped &= WIDENED.contains(reader.kind()) || (widened && back);
    }
    return kept ? HalfRounding.ALWAYS : dropped ? HalfRounding.NEVER : doubtful;
  }
}
