package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Embedding;
import org.hexagondiff.model.Outline;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * What an outline needs of a text model: lookups and masks that are free, and the whole of each
 * table that is read up to a dynamic length.
 */
final class FreeIntegers {
  private static final String EMBEDDING = "com.microsoft.EmbedLayerNormalization";
  private static final int POSITIONS = 3;
  private static final int COUNTED_MASK = 7;

  private static final String ATTENTION = "com.microsoft.Attention";
  private static final int MASK = 3;
  private static final int SCORE_BIAS = 5;

  final List<Outline.Table> tables = new ArrayList<>();
  final Set<String> conditions = new LinkedHashSet<>();

  private final Lowering lowering;
  private final boolean isDynamic;

  /** The constants that come from shapes. */
  private final Set<String> sizes = new HashSet<>();

  FreeIntegers(Lowering lowering, boolean isDynamic) {
    this.lowering = lowering;
    this.isDynamic = isDynamic;
  }

  /** An Attention that reads the lengths which an embedding counts in a mask, on that mask. */
  Step withRawMask(Step step, Map<String, Step> producers) {
    boolean masked = step.kind().equals(ATTENTION) && step.inputs().size() > MASK;
    Step counter = masked ? producers.get(step.inputs().get(MASK)) : null;
    if (counter == null
        || !counter.kind().equals(EMBEDDING)
        || counter.outputs().indexOf(step.inputs().get(MASK)) != 1
        || !isFree(counter, COUNTED_MASK)) {
      return step;
    }
    conditions.add("no 0 in the attention mask comes before a 1");
    List<String> inputs = new ArrayList<>(step.inputs());
    inputs.set(MASK, counter.inputs().get(COUNTED_MASK));
    return new Step(
        step.name(), step.kind(), step.operator(), inputs, step.outputs(), step.attributes());
  }

  /** The step with an operator that takes free integers, if it reads some. */
  Step adapted(Step step) {
    OnnxOperator general = Objects.requireNonNull(step.operator());
    OnnxOperator own =
        switch (step.kind()) {
          case "Gather" ->
              isFree(step, 1) && !isFree(step, 0) && isLookup(step) ? this::lookUp : null;
          case "Cast" -> isFree(step, 0) && isToWideInteger(step) ? this::cast : null;
          case ATTENTION -> isFree(step, MASK) ? call -> attend(call, general) : null;
          default -> null;
        };
    return own == null
        ? step
        : new Step(step.name(), step.kind(), own, step.inputs(), step.outputs(), step.attributes());
  }

  private boolean isFree(Step step, int input) {
    return input < step.inputs().size()
        && lowering.lowered(step.inputs().get(input)) instanceof Computed x
        && (x.type() == ElementType.INT32 || x.type() == ElementType.INT64);
  }

  private boolean isLookup(Step step) {
    return lowering.lowered(step.inputs().get(0)) instanceof Constant table
        && table.rank() > 0
        && table.size() > 0
        && step.attributes().stream().allMatch(axis -> axis.getInteger() == 0);
  }

  private static boolean isToWideInteger(Step step) {
    for (Wire.Attribute attribute : step.attributes()) {
      long to = attribute.getName().equals("to") ? attribute.getInteger() : 0;
      if (to == ElementType.INT32.code() || to == ElementType.INT64.code()) {
        return true;
      }
    }
    return false;
  }

  private Value lookUp(NodeCall call) {
    call.attributes.require("axis", 0);
    return Embedding.rows(call, call.constant(0), call.value(1));
  }

  private Value cast(NodeCall call) {
    call.attributes.irrelevant("saturate"); // It concerns the narrow floats alone.
    ElementType type = ElementType.of(call.attributes.integer("to"));
    Computed x = call.computed(call.value(0));
    if (type.bits() < x.type().bits()) {
      conditions.add("the integers fit 32 bits");
    }
    return new Computed(type, x.shape(), x.tensor(), Grid.unit(type), false);
  }

  /** Makes a flag for each key a bias of the scores, as exporters spell it. */
  private Value attend(NodeCall call, OnnxOperator attention) {
    Computed flags = call.computed(call.value(MASK)).typed(ElementType.FLOAT32);
    if (flags.rank() != 2
        || call.inputCount() > MASK + 1 && (call.has(4) || call.has(SCORE_BIAS))) {
      throw new Refusal("a free mask must have a flag for each key");
    }
    Constant penalty = Constant.scalar(call.attributes.number("mask_filter_value", -10_000));
    Value bias = call.times(call.minus(Constant.scalar(1), flags), penalty);
    @Nullable Value[] inputs = {call.value(0), call.value(1), call.optional(2), null, null, null};
    inputs[SCORE_BIAS] = bias.reshaped(flags.shape()[0], 1, 1, flags.shape()[1]);
    Value result = call.apply(attention, inputs);
    conditions.add("the attention mask holds only 0 and 1");
    return result;
  }

  /** Notes a step that was lowered. */
  void note(Step step) {
    boolean sized = !Collections.disjoint(step.inputs(), sizes);
    if (isDynamic && (sized || step.kind().equals("Shape") || step.kind().equals("Size"))) {
      for (String output : step.outputs()) {
        if (lowering.has(output) && !lowering.varies(output)) {
          sizes.add(output);
        }
      }
    }
    if (isDynamic
        && step.kind().equals(EMBEDDING)
        && lowering.lowered(step.inputs().get(POSITIONS)) instanceof Constant positions) {
      tables.add(new Outline.Table(step.name(), positions.numbers()));
    }
    boolean picks = step.kind().startsWith("Gather") || step.kind().equals("Slice");
    if (sized
        && picks
        && !sizes.contains(step.inputs().get(0))
        && lowering.lowered(step.inputs().get(0)) instanceof Constant table) {
      tables.add(new Outline.Table(step.name(), table.numbers()));
    }
  }
}
