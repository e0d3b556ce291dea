package org.hexagondiff.onnx.operator.quantised;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.arithmetic.Cast;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Settling;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Moves tensors onto and off a {@link Grid}. */
final class Quantization {
  private Quantization() {}

  /**
   * Reads the scale at an input and the optional zero point after it.
   *
   * @param axis where they vary, unless there is one for the whole tensor
   * @param block how many neighbours on that axis share them, or 0 if they vary along it alone
   */
  static Grid grid(NodeCall call, int scale, ElementType codes, int[] shape, int axis, int block) {
    Constant steps = call.exact(scale);
    Constant zeros = call.has(scale + 1) ? call.exact(scale + 1) : Constant.scalar(codes, 0);
    if ((codes.isFloating() && codes.bits() > Byte.SIZE)
        || codes == ElementType.BOOL
        || codes.bits() == Long.SIZE) {
      throw new Refusal("quantisation to " + codes + " is not supported");
    }
    if (zeros.type() != codes || !steps.type().isFloating()) {
      throw new Refusal("the scale or the zero point has the wrong type");
    }
    for (double step : steps.values()) {
      if (!(step > 0 && step <= Float.MAX_VALUE && (float) step == step)) {
        throw new Refusal("the scale " + step + " is not a positive float32");
      }
    }
    return new Grid(
        codes, spread(call, steps, shape, axis, block), spread(call, zeros, shape, axis, block));
  }

  private static Constant spread(NodeCall call, Constant given, int[] shape, int axis, int block) {
    Constant numbers = given.typed(ElementType.FLOAT64);
    if (numbers.size() == 1) {
      return numbers.reshaped();
    }
    int along = Shapes.axis(axis, shape.length);
    int length = shape[along];
    int[] expected =
        block == 0 ? new int[] {length} : Shapes.with(shape, along, (length - 1) / block + 1);
    if (!Arrays.equals(expected, numbers.shape())) {
      throw Shapes.mismatch(shape, numbers.shape());
    }
    if (block == 0) {
      int[] column = Shapes.with(Shapes.filled(shape.length, 1), along, length);
      return numbers.reshaped(column).broadcast(call.budget, shape);
    }
    int[] visited = call.budget.ints(length);
    for (int i = 0; i < length; i++) {
      visited[i] = i / block;
    }
    Indexing blocks = new Indexing(call.budget, expected).visit(along, visited);
    return numbers.selected(call.budget, shape, blocks.sources());
  }

  static Value quantized(NodeCall call, Value value, Grid grid) {
    ElementType codes = grid.codes();
    if (codes.bits() > 16) {
      throw new Refusal("quantisation to " + codes + " is not supported");
    }
    if (value instanceof Constant constant) {
      return quantized(call.budget, constant, grid, call.attributes.flag("saturate", true));
    }
    if (codes.isFloating()) {
      throw new Refusal("only weights can be quantised to " + codes);
    }
    Computed x = call.real(value);
    int tensor = x.tensor();
    Grid before = x.grid();
    if (before == null || !before.matches(grid)) {
      double[] lower = grid.numbers(call.budget, codes.least);
      double[] upper = grid.numbers(call.budget, codes.greatest);
      double[] steps = grid.steps().broadcast(call.budget, x.shape()).values();
      int clipped = call.graph.clip(call.name, tensor, lower, upper);
      tensor = call.graph.add(call.name, new Layer.Quantize(clipped, steps));
    }
    return new Computed(codes, x.shape(), tensor, grid, false);
  }

  /** Divides in float32 as runtimes do, so that a weight near a tie gets their code. */
  private static Constant quantized(
      MemoryBudget budget, Constant weights, Grid grid, boolean saturate) {
    ElementType codes = grid.codes();
    return Settling.apply(
        budget,
        weights,
        codes,
        (j, weight) -> {
          double quotient = (float) weight / (float) grid.steps().at(j);
          double zero = grid.zeros().at(j);
          return codes.isFloating()
              ? codes.format().round(quotient + zero, saturate)
              : Math.max(codes.least, Math.min(codes.greatest, Math.rint(quotient) + zero));
        });
  }

  static Value dequantized(NodeCall call, Value value, Grid grid, ElementType type) {
    if (value instanceof Constant codes) {
      Constant real = codes.typed(ElementType.FLOAT64);
      Constant centred = Folding.SUBTRACT.apply(call.budget, real, grid.zeros());
      Constant weights = Folding.MULTIPLY.apply(call.budget, centred, grid.steps());
      return type.isWide()
          ? weights.typed(type)
          : Cast.converted(call.budget, weights, type, false);
    }
    return call.regridded((Computed) value, grid).typed(type);
  }
}
