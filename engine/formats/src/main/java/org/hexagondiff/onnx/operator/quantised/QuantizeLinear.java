package org.hexagondiff.onnx.operator.quantised;

import java.util.Set;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.lowering.Quantization;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** QuantizeLinear and DequantizeLinear: per tensor, per axis or in blocks. */
enum QuantizeLinear implements OnnxOperator {
  FORWARD,
  BACK;

  static final String IN_FLOAT32 = "rounds in float32 on the way to a code, which can tip a tie";

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    int axis = call.attributes.integer("axis", 1);
    int block = call.attributes.integer("block_size", 0);
    if (block < 0) {
      throw Attributes.unsupported("block_size", Integer.toString(block));
    }
    int asked = call.attributes.integer("output_dtype", 0);
    if (this == BACK) {
      Grid grid = grid(call, 1, x.type(), x.shape(), axis, block);
      ElementType type = asked == 0 ? call.value(1).type() : ElementType.of(asked);
      if (!type.isFloating()) {
        throw Attributes.unsupported("output_dtype", type.toString());
      }
      return Quantization.dequantized(call, x, grid, type);
    }
    boolean saturate = call.attributes.flag("saturate", true); // It concerns float8 weights alone.
    ElementType implied = call.has(2) ? call.value(2).type() : ElementType.UINT8;
    ElementType codes = asked == 0 ? implied : ElementType.of(asked);
    Grid grid = grid(call, 1, codes, x.shape(), axis, block);
    RoundingRule rule = x instanceof Computed computed ? rule(call, computed, grid, block) : null;
    return rule == null
        ? Quantization.quantized(call, x, grid, precision(call), saturate)
        : QLinear.quantised(call, x, grid, rule);
  }

  /** How this reading's runtime picks the codes, or null where that is as the standard does. */
  private static @Nullable RoundingRule rule(NodeCall call, Computed x, Grid grid, int block) {
    precision(call);
    if (x.type() == ElementType.FLOAT16) {
      if (!call.departs(
          Backend.ONNXRUNTIME, "truncates a float16 quotient", "quantise in float32")) {
        return null;
      }
      if (block > 0 || grid.codes().bits() != Byte.SIZE || call.value(1).type() != x.type()) {
        throw new Refusal("onnxruntime's float16 kernel is known only for plain 8-bit codes");
      }
      return new RoundingRule.OfFloat(
          "truncated", (j, l, u) -> 0.5 + 0x1p-14, (value, step) -> (long) (value / (float) step));
    }
    Grid before = x.grid();
    boolean usual =
        x.type() == ElementType.FLOAT32
            && !grid.codes().isFloating()
            && (before == null || !before.matches(grid));
    for (double step : grid.steps().values()) {
      usual &= step >= Requantisation.LEAST_SCALE;
    }
    return usual && call.departs(Backend.ONNXRUNTIME, IN_FLOAT32, null) ? inFloat32(grid) : null;
  }

  /** The input and its quotient are each rounded to float32, and then that to even. */
  static RoundingRule inFloat32(Grid grid) {
    double excess = (grid.codes().greatest - grid.codes().least + 1) * 0x1p-22;
    return new RoundingRule.OfFloat(
        "float32 quotient", (j, l, u) -> excess, (value, step) -> Math.rint(value / (float) step));
  }

  /** The type in which the node divides: that of its scale, unless it names another. */
  private static ElementType precision(NodeCall call) {
    int named = call.attributes.integer("precision", 0);
    ElementType scale = call.value(1).type();
    ElementType precision = named == 0 ? scale : ElementType.of(named);
    if (!precision.isFloating() || precision.bits() < Short.SIZE) {
      throw Attributes.unsupported("precision", precision.toString());
    }
    if (!precision.isWide() && (precision != scale || precision != call.value(0).type())) {
      // Some round the operands to it first, and some widen the division.
      throw Attributes.disputed("a division in " + precision + " of numbers of another type");
    }
    return precision;
  }

  @Override
  public boolean tracksDrift() {
    return this == FORWARD;
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.contains(1) || varying.contains(2) ? "with dynamic quantisation" : null;
  }

  /** Reads the scale at an input and the optional zero point after it. */
  static Grid grid(NodeCall call, int scale, ElementType codes, int[] shape, int axis, int block) {
    Constant steps = call.exact(scale);
    Constant zeros = call.has(scale + 1) ? call.exact(scale + 1) : Constant.scalar(codes, 0);
    if (zeros.type() != codes) {
      throw new Refusal("the scale or the zero point has the wrong type");
    }
    return Quantization.gridOf(call, steps, zeros, shape, axis, block);
  }
}
