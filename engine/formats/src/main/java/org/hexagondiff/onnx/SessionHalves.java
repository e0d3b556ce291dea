package org.hexagondiff.onnx;

import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Derivation;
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
    // Only in graphs that are wired alike is it sure to choose alike.
    Derivation wiring = new Derivation("halves");
    for (Step step : steps) {
      wiring.with(step.kind()).with(step.outputs().isEmpty() ? 0 : nodes.readers(step).size());
    }
    doubtful = HalfRounding.perhaps(wiring.finish());
  }

  @SuppressWarnings("ReferenceEquality")
  HalfRounding of(Step step) {
    boolean cast = step.kind().equals("Cast");
    boolean widened = WIDENED.contains(step.kind());
    boolean kept = true;
    boolean dropped = cast || widened;
    for (Step reader : nodes.readers(step)) {
      boolean back =
          reader.kind().equals("Cast")
              && NodeGraph.integer(reader, "to", 0) == ElementType.FLOAT32.code();
      kept &=
          reader == NodeGraph.OUTPUT || NodeGraph.is(reader, NodeGraph.QUANTISE) || (cast && back);
      dropped &= WIDENED.contains(reader.kind()) || (widened && back);
    }
    return kept ? HalfRounding.ALWAYS : dropped ? HalfRounding.NEVER : doubtful;
  }
}
