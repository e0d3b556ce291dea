package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Embedding;
import org.hexagondiff.lowering.Extremum;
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
  private static final String FLAGS = "the attention mask holds only 0 and 1";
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

  /** The step with an operator that takes free integers, if it reads some. */
  Step adapted(Step step) {
    OnnxOperator general = Objects.requireNonNull(step.operator());
    OnnxOperator own =
        switch (step.kind()) {
          case "Gather" ->
              isFree(step, 1) && !isFree(step, 0) && isLookup(step) ? this::lookUp : null;
          case "Cast" -> isFree(step, 0) && isToWideInteger(step) ? this::cast : null;
          case "ReduceSum" -> isFree(step, 0) ? call -> count(call, general) : null;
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

  private static Value count(NodeCall call, OnnxOperator sum) {
    Computed x = call.computed(call.value(0));
    Computed total = call.real(call.apply(sum, x.typed(ElementType.FLOAT64), call.optional(1)));
    return new Computed(x.type(), total.shape(), total.tensor(), Grid.unit(x.type()), false);
  }

  /** Makes a mask of flags, or of lengths, a bias of the scores, as exporters spell it. */
  private Value attend(NodeCall call, OnnxOperator attention) {
    Computed flags = call.computed(call.value(MASK)).typed(ElementType.FLOAT32);
    int[] tokens = call.value(0).shape();
    if (tokens.length == 3 && Arrays.equals(flags.shape(), new int[] {tokens[0]})) {
      double[] keys = call.budget.doubles(tokens[1], j -> j);
      Constant places = new Constant(flags.type(), new int[] {keys.length}, keys);
      Computed left = call.real(call.minus(flags.reshaped(tokens[0], 1), places));
      flags = Extremum.clipped(call, left, 0, 1);
    } else {
      conditions.add(FLAGS);
    }
    if (flags.rank() != 2 || call.has(MASK + 1) || call.has(SCORE_BIAS)) {
      throw new Refusal("a free mask must have a flag for each key");
    }
    Constant penalty = Constant.scalar(call.attributes.number("mask_filter_value", -10_000));
    Value bias = call.times(call.minus(Constant.scalar(1), flags), penalty);
    @Nullable Value[] inputs = {call.value(0), call.value(1), call.optional(2), null, null, null};
    inputs[SCORE_BIAS] = bias.reshaped(flags.shape()[0], 1, 1, flags.shape()[1]);
    return call.apply(attention, inputs);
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
    if (step.kind().equals(EMBEDDING) && isFree(step, COUNTED_MASK)) {
      conditions.add(FLAGS);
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
