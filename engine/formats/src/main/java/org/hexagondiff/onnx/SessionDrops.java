package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.NodeGraph.DEQUANTISE;
import static org.hexagondiff.onnx.NodeGraph.QUANTISE;
import static org.hexagondiff.onnx.NodeGraph.is;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Value;

/**
 * Refuses the layout nodes that a default session may drop where that matters: the quantisers
 * beside them then merge or fuse. Whether it does depends on shapes that the file declares.
 */
final class SessionDrops {
  private static final String WHY =
      "may drop it, and then merge or fuse the quantisers beside it; give both sides one scale";

  private static final Set<String> DROPPED = Set.of("Transpose", "Expand", "Slice");

  /** No Transpose is pushed through these on its way to cancel another. */
  private static final Set<String> BARRIERS =
      Set.of("MatMul", "Gemm", "Conv", "ConvTranspose", "Flatten", "Reshape");

  private final SessionRewrites session;
  private final NodeGraph nodes;

  SessionDrops(SessionRewrites session) {
    this.session = session;
    nodes = session.nodes;
  }

  void check(Step step) {
    if (!DROPPED.contains(step.kind())) {
      return;
    }
    Step source = nodes.before(step, 0, DEQUANTISE);
    Step next = nodes.after(step);
    if (source != null && is(next, QUANTISE) && session.isPair(next, source)) {
      return;
    }
    // By now the others have quantisers on both sides or on neither.
    boolean matters =
        is(step, "Expand")
            ? source != null || DROPPED.contains(next.kind()) || session.endsInQuantiser(step)
            : source != null && is(next, QUANTISE);
    if (matters && is(step, "Transpose")) {
      if (mayCancel(step)) {
        session.refuse(step, WHY);
      }
    } else if (matters) {
      OnnxOperator operator = Objects.requireNonNull(step.operator());
      nodes.put(
          NodeGraph.withOperator(
              step,
              call -> {
                Value moved = operator.lower(call);
                if (Arrays.equals(moved.shape(), call.value(0).shape())) {
                  throw new Refusal("a default session " + WHY);
                }
                return moved;
              }));
    }
  }

  /** Whether it moves nothing, or no barrier parts it from another Transpose. */
  private boolean mayCancel(Step transpose) {
    boolean stays = NodeGraph.movesNothing(transpose);
    List<Step> reached = new ArrayList<>(List.of(transpose));
    Set<List<String>> seen = new HashSet<>(Set.of(transpose.outputs(), List.of()));
    for (int k = 0; k < reached.size() && !stays; k++) {
      List<Step> beside = new ArrayList<>(nodes.readers(reached.get(k)));
      for (String name : reached.get(k).inputs()) {
        Step source = nodes.constant(name) == null ? nodes.producer(name) : null;
        beside.add(source == null ? NodeGraph.OUTPUT : source);
      }
      for (Step other : beside) {
        if (!BARRIERS.contains(other.kind()) && seen.add(other.outputs())) {
          stays |= is(other, "Transpose");
          reached.add(other);
        }
      }
    }
    return stays;
  }
}
