package org.hexagondiff.tflite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;

/** WHILE, which is unrolled. Its condition must not depend on the model's input. */
final class WhileLoop {
  private WhileLoop() {}

  static void lower(OperatorCall call) {
    SubgraphLowering condition = call.lowering.inner(call.options.integer(0));
    SubgraphLowering body = call.lowering.inner(call.options.integer(1));
    requireCarried(call, call.lowering, call.operator.outputs());
    requireCarried(call, condition, condition.subgraph().inputs());
    requireCarried(call, body, body.subgraph().inputs());
    requireCarried(call, body, body.subgraph().outputs());
    List<Held> carried = new ArrayList<>();
    for (int i = 0; i < call.inputCount(); i++) {
      carried.add(call.held(i));
    }
    while (holds(run(condition, carried))) {
      carried = run(body, carried);
    }
    call.results.addAll(carried);
  }

  /** Tensors are copied into and out of a loop as they are, so their codes must mean the same. */
  private static void requireCarried(OperatorCall call, SubgraphLowering graph, int[] tensors) {
    boolean same = tensors.length == call.inputCount();
    for (int i = 0; same && i < tensors.length; i++) {
      same = graph.tensor(tensors[i]).isCodedLike(call.input(i));
    }
    if (!same) {
      throw new Refusal("its subgraphs carry other tensors than it is given");
    }
  }

  private static List<Held> run(SubgraphLowering graph, List<Held> carried) {
    Map<Integer, Held> inputs = new HashMap<>();
    for (int i = 0; i < carried.size(); i++) {
      inputs.put(graph.subgraph().inputs()[i], carried.get(i));
    }
    return graph.run(inputs);
  }

  private static boolean holds(List<Held> outputs) {
    if (outputs.size() == 1
        && outputs.get(0).value() instanceof Constant answer
        && answer.type() == ElementType.BOOL
        && answer.size() == 1) {
      return answer.at(0) != 0;
    }
    throw new Refusal("only a loop of a constant length is supported");
  }
}
