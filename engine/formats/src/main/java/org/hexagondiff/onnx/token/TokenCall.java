package org.hexagondiff.onnx.token;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** One node with its operands, of which an omitted one is null. */
record TokenCall(TokenStep step, List<@Nullable Pruned> operands) {
  /** Gives up on a rule, so that the node gets its inputs in order. */
  static void require(boolean fits) {
    if (!fits) {
      throw new Refusal("the node does not treat each token alike");
    }
  }

  Pruned operand(int index) {
    require(index < operands.size() && operands.get(index) != null);
    return Objects.requireNonNull(operands.get(index));
  }

  TokenCall mapped(UnaryOperator<Pruned> change) {
    List<@Nullable Pruned> changed = new ArrayList<>();
    operands.forEach(x -> changed.add(x == null ? null : change.apply(x)));
    return new TokenCall(step, changed);
  }

  TokenCall numbered() {
    return mapped(x -> x.numbered(reals()));
  }

  /** Whether all operands but one are ordinary tensors. */
  boolean prunesOnly(int index) {
    for (int i = 0; i < operands.size(); i++) {
      Pruned x = operands.get(i);
      if (i != index && x != null && !x.isPlain()) {
        return false;
      }
    }
    return true;
  }

  /** Ordinary operands as they are, and for the others stand-ins with only a type and a shape. */
  List<@Nullable Value> outlines() {
    List<@Nullable Value> values = new ArrayList<>();
    for (Pruned x : operands) {
      values.add(
          x == null
              ? null
              : x.isPlain() ? x.value() : new Computed(x.type(), x.shape(), GraphBuilder.INPUT));
    }
    return values;
  }

  /** A call from which to read the node's attributes and constant inputs. */
  NodeCall settings() {
    return call(outlines());
  }

  /** Lowers the node's operator on other inputs. */
  List<@Nullable Value> run(List<@Nullable Value> inputs) {
    return call(inputs).run(step.operator(), step.stored());
  }

  Value first(Value... inputs) {
    return Objects.requireNonNull(run(new ArrayList<@Nullable Value>(List.of(inputs))).get(0));
  }

  /** For layers of a rule's own. They carry the drift of the operands' constants. */
  Reals reals() {
    double drift = 0;
    for (Pruned x : operands) {
      for (Value block : x == null ? List.<Value>of() : x.blocks().values()) {
        if (block instanceof Constant constant && constant.drift() > 0) {
          drift = drift == 0 ? constant.drift() : Constant.compounded(drift, constant.drift());
        }
      }
    }
    step.graph().drawOn(step.stored(), drift);
    return new Reals(new NodeBuilder(step.graph(), step.name(), false));
  }

  /** Rounds the result of such layers to its type, as that of any node is. */
  Value finished(Value result) {
    return result instanceof Constant ? result : reals().finished(result, 0, false);
  }

  /** An operand as the model holds it. */
  Value ordered(Pruned operand) {
    Pruned x = operand;
    for (int axis : operand.tokenAxes().keySet()) {
      x = x.ordered(reals(), axis);
    }
    return operand.isPlain() ? x.value() : finished(x.value());
  }

  private NodeCall call(List<@Nullable Value> inputs) {
    return new NodeCall(
        step.graph(),
        step.name(),
        step.opset(),
        step.attributes().get(),
        inputs,
        step.outputs().size());
  }
}
