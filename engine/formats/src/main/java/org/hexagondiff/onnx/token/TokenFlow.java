package org.hexagondiff.onnx.token;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.operator.OnnxOperators;
import org.hexagondiff.onnx.operator.activation.Gated;
import org.hexagondiff.onnx.operator.normalisation.Softmax;
import org.hexagondiff.onnx.operator.reduction.Reduce;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A graph's pruned tensors by name, and the rule that lowers each node that reads one. */
public final class TokenFlow {
  private record Held(Pruned tensor, TokenStep producer) {}

  private final Map<String, Held> held = new HashMap<>();
  private final MaskedScores masked = new MaskedScores();
  private final TokenConcat concatenation = new TokenConcat();

  /** Whether a node is to be lowered here. */
  public boolean takes(String kind, List<String> inputs) {
    return kind.equals("Where")
        || kind.equals("TopK")
        || kind.equals("ScatterElements")
        || inputs.stream().anyMatch(this::holds);
  }

  public boolean holds(String name) {
    return held.containsKey(name) || masked.holds(name);
  }

  public ElementType type(String name) {
    return masked.holds(name)
        ? masked.type(name)
        : Objects.requireNonNull(held.get(name)).tensor.type();
  }

  /** A tensor that this {@link #holds}, in the model's own order and length. */
  public Value ordered(String name) {
    if (masked.holds(name)) {
      return masked.whole(name);
    }
    Held found = Objects.requireNonNull(held.get(name));
    return new TokenCall(found.producer, List.of(found.tensor)).ordered(found.tensor);
  }

  /**
   * Lowers a node.
   *
   * @param values gives any tensor by name, as the model holds it
   * @return the outputs, of which a pruned one is null
   */
  public List<@Nullable Value> lower(TokenStep step, Function<String, Value> values) {
    TokenCall outlined =
        call(step, name -> masked.holds(name) ? masked.outline(name) : values.apply(name));
    List<@Nullable Value> lowered = isAsWritten(step) ? masked.lower(outlined, values) : null;
    if (lowered != null) {
      return lowered;
    }
    boolean reads = step.operator().readsValuesOf(0) || step.inputs().size() > 1;
    TokenCall node = reads ? call(step, values) : outlined;
    List<@Nullable Value> outputs = new ArrayList<>();
    try {
      List<@Nullable Pruned> results = new ArrayList<>();
      byRule(node).forEach(result -> results.add(result == null ? null : simplified(node, result)));
      for (int i = 0; i < Math.min(results.size(), step.outputs().size()); i++) {
        Pruned result = results.get(i);
        outputs.add(result != null && result.isPlain() ? result.value() : null);
        if (result != null && !result.isPlain() && !step.outputs().get(i).isEmpty()) {
          held.put(step.outputs().get(i), new Held(result, step));
        }
      }
    } catch (Refusal unfit) {
      // The ordinary lowering is always right, and names whatever is wrong with the node.
      List<@Nullable Value> inputs = node.outlines();
      for (int i = 0; i < inputs.size(); i++) {
        if (holds(step.inputs().get(i)) && step.operator().readsValuesOf(i)) {
          inputs.set(i, values.apply(step.inputs().get(i)));
        }
      }
      outputs = node.run(inputs);
    }
    if (step.kind().equals("ScatterElements") && node.operand(0).isPlain()) {
      concatenation.noteScatter(node.operand(0).value(), Objects.requireNonNull(outputs.get(0)));
    }
    return outputs;
  }

  private TokenCall call(TokenStep step, Function<String, Value> values) {
    List<@Nullable Pruned> operands = new ArrayList<>();
    for (String name : step.inputs()) {
      Held found = held.get(name);
      operands.add(
          found != null ? found.tensor : name.isEmpty() ? null : Pruned.plain(values.apply(name)));
    }
    return new TokenCall(step, operands);
  }

  /** Whether the node means what its kind says, and does not stand for several. */
  private static boolean isAsWritten(TokenStep step) {
    return step.operator() instanceof Softmax
        || step.operator().equals(OnnxOperators.find(step.kind()));
  }

  private List<@Nullable Pruned> byRule(TokenCall given) {
    TokenStep step = given.step();
    if (step.operator() instanceof Gated) {
      return Tokenwise.elementwise(given.numbered());
    }
    TokenCall.require(isAsWritten(step));
    String kind = step.kind();
    Form form = OnnxOperators.form(kind);
    if (kind.startsWith("Gather") && !given.operand(1).isPlain()) {
      return Picking.gather(given);
    }
    if (form == Form.REARRANGEMENT) {
      return Relayout.lower(given);
    }
    if (kind.equals("Add")) {
      return Tokenwise.sum(given);
    }
    TokenCall node = given.numbered();
    if (form == Form.ELEMENTWISE) {
      return Tokenwise.elementwise(node);
    }
    if (form == Form.NORMALISATION) {
      return Tokenwise.normalisation(node);
    }
    if ((step.operator() instanceof Reduce reduce && !reduce.spatial()) || kind.startsWith("Arg")) {
      return Mixing.reduction(node);
    }
    return switch (kind) {
      case "TopK" -> Picking.topK(node);
      case "ScatterElements" -> Picking.scatter(node);
      case "Concat" -> concatenation.concat(node);
      case "MatMul" -> Mixing.product(node);
      case "Softmax" -> MaskedSoftmax.lower(node);
      case "Gemm", "com.microsoft.MatMulNBits" -> Tokenwise.rows(node);
      case "QuantizeLinear", "DequantizeLinear" -> Tokenwise.quantiser(node);
      default -> throw new Refusal("no rule covers " + kind);
    };
  }

  /** An axis on which nothing is left to choose is an ordinary one. */
  private static Pruned simplified(TokenCall node, Pruned result) {
    Pruned x = result;
    for (int axis : result.tokenAxes().keySet()) {
      x = x.tokens(axis).isFixed() ? x.ordered(node.reals(), axis) : x;
    }
    return x;
  }
}
