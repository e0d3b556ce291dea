package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.integer.DynamicQuantiser;
import org.hexagondiff.onnx.operator.integer.IntegerProduct;
import org.hexagondiff.tensor.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * Makes the readers of a dynamic quantiser read the numbers that its codes stand for. The codes and
 * the step each vary widely, and only their product stays close to the tensor that was quantised.
 */
final class DynamicSteps {
  private static final String QUANTISER = "DynamicQuantizeLinear";

  private final Map<String, Step> producers;

  private DynamicSteps(Map<String, Step> producers) {
    this.producers = producers;
  }

  /** Replaces steps by others with the same outputs. What they no longer read is not lowered. */
  static void fuse(Map<String, Step> producers) {
    DynamicSteps steps = new DynamicSteps(producers);
    for (Step step : List.copyOf(producers.values())) {
      Step fused = step.outputs().size() == 1 ? steps.fused(step) : null;
      if (fused != null) {
        producers.put(step.outputs().get(0), fused);
      }
    }
  }

  private @Nullable Step fused(Step step) {
    return switch (step.kind()) {
      case "DequantizeLinear" -> dequantised(step);
      case "Mul" -> {
        Step found = rescaled(step, input(step, 0), input(step, 1));
        yield found != null ? found : rescaled(step, input(step, 1), input(step, 0));
      }
      case "com.microsoft.MatMulIntegerToFloat" ->
          product(step, IntegerProduct.SCALED_MAT_MUL, step.inputs(), step.outputs());
      case "com.microsoft.QAttention" -> attention(step);
      default -> null;
    };
  }

  private @Nullable Step dequantised(Step step) {
    boolean plain = step.attributes().stream().allMatch(a -> a.getName().equals("axis"));
    String numbers = numbers(input(step, 0), input(step, 1), input(step, 2));
    return plain && numbers != null && step.inputs().size() == 3
        ? step.replacedBy(call -> call.value(0), numbers)
        : null;
  }

  private @Nullable Step attention(Step step) {
    String numbers = numbers(input(step, 0), input(step, 3), input(step, 6));
    if (numbers == null) {
      return null;
    }
    List<String> inputs = new ArrayList<>(step.inputs());
    inputs.set(0, numbers);
    inputs.set(3, "");
    inputs.set(6, "");
    return new Step(
        step.name(), step.kind(), step.operator(), inputs, step.outputs(), step.attributes());
  }

  /** Matches {@code Cast(product of codes) * (one scale * the other)}. */
  private @Nullable Step rescaled(Step step, String sums, String scales) {
    Step cast = producers.get(sums);
    Step both = producers.get(scales);
    if (cast == null
        || both == null
        || !isPlainMul(step)
        || !isPlainMul(both)
        || !isToFloat(cast)) {
      return null;
    }
    Step integer = producers.get(input(cast, 0));
    if (integer == null
        || !List.of("MatMulInteger", "ConvInteger").contains(integer.kind())
        || integer.inputs().size() > 4) {
      return null;
    }
    IntegerProduct scaled =
        integer.kind().equals("ConvInteger")
            ? IntegerProduct.SCALED_CONV
            : IntegerProduct.SCALED_MAT_MUL;
    Step found = null;
    for (int first = 0; first < 2 && found == null; first++) {
      List<String> inputs =
          List.of(
              input(integer, 0),
              input(integer, 1),
              input(both, first),
              input(both, 1 - first),
              input(integer, 2),
              input(integer, 3));
      found = product(integer, scaled, inputs, step.outputs());
    }
    return found;
  }

  /** The scaled product with numbers for each factor that is a quantiser's; null if none is. */
  private @Nullable Step product(
      Step step, OnnxOperator operator, List<String> given, List<String> outputs) {
    List<String> inputs = new ArrayList<>(given);
    for (int factor = 0; factor < 2 && 4 + factor < inputs.size(); factor++) {
      String numbers = numbers(given.get(factor), given.get(2 + factor), given.get(4 + factor));
      if (numbers != null) {
        inputs.set(factor, numbers);
        inputs.set(2 + factor, "");
        inputs.set(4 + factor, "");
      }
      if (numbers != null && factor == 0 && given.size() <= IntegerProduct.UNQUANTISED) {
        inputs.addAll(Collections.nCopies(IntegerProduct.UNQUANTISED - given.size(), ""));
        inputs.add(input(Objects.requireNonNull(producers.get(numbers)), 0));
      }
    }
    return inputs.equals(given)
        ? null
        : new Step(step.name(), step.kind(), operator, inputs, outputs, step.attributes());
  }

  /** Names the numbers behind these three tensors, if they are the outputs of one quantiser. */
  private @Nullable String numbers(String codes, String scale, String zero) {
    Step source = producers.get(codes);
    if (source == null
        || !source.kind().equals(QUANTISER)
        || !source.outputs().equals(List.of(codes, scale, zero))
        || scale.isEmpty()
        || zero.isEmpty()) {
      return null;
    }
    // No file can hold this name: an unpaired surrogate is not UTF-8.
    String name = codes + Character.MIN_HIGH_SURROGATE;
    producers.putIfAbsent(
        name,
        new Step(
            source.name(),
            QUANTISER,
            DynamicQuantiser.NUMBERS,
            source.inputs(),
            List.of(name),
            source.attributes()));
    return name;
  }

  private static boolean isPlainMul(Step step) {
    return step.kind().equals("Mul") && step.inputs().size() == 2 && step.attributes().isEmpty();
  }

  private static boolean isToFloat(Step step) {
    return step.kind().equals("Cast")
        && !step.attributes().isEmpty()
        && step.attributes().stream()
            .allMatch(
                a ->
                    a.getName().equals("saturate")
                        || (a.getName().equals("to")
                            && a.getInteger() == ElementType.FLOAT32.code()));
  }

  private static String input(Step step, int index) {
    return index < step.inputs().size() ? step.inputs().get(index) : "";
  }
}
