package org.hexagondiff.onnx;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.jspecify.annotations.Nullable;

/** Walks back through the last nodes of a lowered model. */
final class LastNodes {
  final Lowering lowering;
  private final TensorReader tensors;

  LastNodes(Lowering lowering, TensorReader tensors) {
    this.lowering = lowering;
    this.tensors = tensors;
  }

  /** Goes back past the nodes that change nothing, such as a reshape. */
  String unwrapped(String name) {
    return followed(name, step -> null);
  }

  String followed(String name, Function<Step, @Nullable String> back) {
    String at = name;
    for (Step step = producer(at); step != null; step = producer(at)) {
      String before = passes(step, at) ? step.inputs().get(0) : back.apply(step);
      if (before == null || computed(before) == null) {
        break;
      }
      at = before;
    }
    return at;
  }

  private boolean passes(Step step, String output) {
    Computed before = computed(step.inputs().get(0));
    Computed after = computed(output);
    return before != null && after != null && before.tensor() == after.tensor();
  }

  /** Whether the node's result is real, and not rounded to float16 or to codes. */
  boolean isExact(Step step) {
    Computed result = computed(step.outputs().get(0));
    return result != null
        && (result.type() == ElementType.FLOAT32 || result.type() == ElementType.FLOAT64);
  }

  /** The one number of a constant, or NaN. */
  double common(String name) {
    return lowering.lowered(name) instanceof Constant constant
            && constant.isExact()
            && constant.isUniform()
        ? constant.at(0)
        : Double.NaN;
  }

  /** A limit of a Clip, which is {@code open} if there is none and NaN if it varies. */
  double limit(Step clip, String attribute, int index, float open) {
    boolean given = index < clip.inputs().size() && !clip.inputs().get(index).isEmpty();
    return given ? common(clip.inputs().get(index)) : attributes(clip).number(attribute, open);
  }

  boolean isPositive(String name) {
    return always(
        name,
        at -> {
          if (lowering.lowered(at) instanceof Constant constant) {
            return done(
                Arrays.stream(constant.values()).allMatch(v -> v > 0 && Double.isFinite(v)));
          }
          Step step = producer(at);
          if (step == null || (!isExact(step) && !isClassifier(step))) {
            return null;
          }
          return switch (kind(step)) {
            case "Sigmoid", "Exp", "Softplus", "Softmax" -> done(computed(at) != null);
            case "LinearClassifier" -> done(isSquashed(step));
            case "Clip" -> done(limit(step, "min", 1, 0) > 0 && limit(step, "max", 2, 1) > 0);
            case "ReduceSum", "Expand", "Abs", "Sqrt", "Reciprocal" -> step.inputs().subList(0, 1);
            case "Add", "Mul", "Div" -> step.inputs();
            default -> null;
          };
        });
  }

  boolean rounds(Step step) {
    Computed x = computed(step.inputs().get(0));
    return x != null
        && x.type().isFloating()
        && (kind(step).equals("Cast") || kind(step).equals("QuantizeLinear"));
  }

  /**
   * Whether something holds of a tensor. The rule gives the tensors of which it must hold in turn,
   * or null if it fails.
   */
  boolean always(String name, Function<String, @Nullable List<String>> rule) {
    Set<String> seen = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(List.of(name));
    while (!open.isEmpty()) {
      String at = unwrapped(open.pop());
      List<String> next = seen.add(at) ? rule.apply(at) : List.of();
      if (next == null) {
        return false;
      }
      open.addAll(next);
    }
    return true;
  }

  static @Nullable List<String> done(boolean holds) {
    return holds ? List.of() : null;
  }

  static boolean isClassifier(Step step) {
    return step.kind().equals(LabelTrace.LINEAR_CLASSIFIER);
  }

  boolean isSquashed(Step step) {
    return Set.of("SOFTMAX", "LOGISTIC").contains(attributes(step).text("post_transform", "NONE"));
  }

  Attributes attributes(Step step) {
    return tensors.attributes(step.attributes());
  }

  /** Only operators that were lowered get here, so the name alone tells them apart. */
  static String kind(Step step) {
    return step.kind().substring(step.kind().lastIndexOf('.') + 1);
  }

  @Nullable Step producer(String name) {
    Step step = lowering.producers().get(name);
    return step == null || step.inputs().isEmpty() ? null : step;
  }

  @Nullable Computed computed(String name) {
    return lowering.lowered(name) instanceof Computed x ? x : null;
  }
}
