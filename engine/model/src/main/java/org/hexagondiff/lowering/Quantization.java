package org.hexagondiff.lowering;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Moves tensors onto and off a {@link Grid}. */
public final class Quantization {
  private Quantization() {}

  /**
   * The grid of these scales and zero points, whose type is that of the codes.
   *
   * @param axis where they vary, unless there is one for the whole tensor
   * @param block how many neighbours on that axis share them, or 0 if they vary along it alone
   */
  public static Grid gridOf(
      NodeBuilder node, Constant steps, Constant zeros, int[] shape, int axis, int block) {
    ElementType codes = zeros.type();
    if ((codes.isFloating() && codes.bits() > Byte.SIZE)
        || codes == ElementType.BOOL
        || codes.bits() == Long.SIZE) {
      throw new Refusal("quantisation to " + codes + " is not supported");
    }
    if (!steps.type().isFloating()) {
      throw new Refusal("the scale or the zero point has the wrong type");
    }
    for (double step : steps.values()) {
      if (!(Math.abs(step) <= Float.MAX_VALUE && (float) step == step)) {
        throw new Refusal("the scale " + step + " is not a finite float32");
      }
    }
    return new Grid(
        codes, spread(node, steps, shape, axis, block), spread(node, zeros, shape, axis, block));
  }

  private static Constant spread(
      NodeBuilder node, Constant given, int[] shape, int axis, int block) {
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
      int[] column = Shapes.column(shape.length, along, length);
      return numbers.reshaped(column).broadcast(node.budget, shape);
    }
    int[] visited = node.budget.ints(length);
    for (int i = 0; i < length; i++) {
      visited[i] = i / block;
    }
    Indexing blocks = new Indexing(node.budget, expected).visit(along, visited);
    return numbers.selected(node.budget, shape, blocks.sources());
  }

  /** The quotient by the scale is rounded to {@code precision} first, unless that is wide. */
  public static Value quantized(
      NodeBuilder node, Value value, Grid grid, ElementType precision, boolean saturate) {
    ElementType codes = grid.codes();
    if (codes.bits() > 16) {
      throw new Refusal("quantisation to " + codes + " is not supported");
    }
    if (Arrays.stream(grid.steps().values()).anyMatch(step -> step == 0)) {
      throw new Refusal("it divides by a scale of zero");
    }
    if (value instanceof Constant constant) {
      return quantized(node.budget, constant, grid, precision, saturate);
    }
    if (codes.isFloating()) {
      throw new Refusal("only weights can be quantised to " + codes);
    }
    Computed x = node.real(value);
    if (!precision.isWide()) {
      x = withNarrowQuotient(node, x, grid.steps(), precision);
    }
    if (isPositive(grid)) {
      return onGrid(node, x, grid);
    }
    // The codes of x under a negative scale are those of -x under its size.
    Constant signs =
        StepFunctions.apply(
            node.budget, grid.steps(), ElementType.FLOAT64, (j, s) -> Math.signum(s));
    Constant sizes = Folding.MULTIPLY.apply(node.budget, grid.steps(), signs);
    return onGrid(node, node.scaled(x, signs), new Grid(codes, sizes, grid.zeros()));
  }

  private static boolean isPositive(Grid grid) {
    return Arrays.stream(grid.steps().values()).allMatch(step -> step > 0);
  }

  /** The numbers whose exact quotients by the steps are the rounded quotients of these. */
  private static Computed withNarrowQuotient(
      NodeBuilder node, Computed x, Constant steps, ElementType precision) {
    if (precision != ElementType.FLOAT16) {
      throw new Refusal("only weights can be divided in " + precision);
    }
    int quotient = node.scaled(x, steps.reciprocals(node.budget)).tensor();
    return node.scaled(
        x.next(node.graph.add(node.name, new Layer.Half(quotient, x.size()))), steps);
  }

  private static Computed onGrid(NodeBuilder node, Computed x, Grid grid) {
    ElementType codes = grid.codes();
    Grid before = x.grid();
    return before != null && before.matches(grid)
        ? new Computed(codes, x.shape(), x.tensor(), grid, false)
        : rounded(node, x, grid, codes.least, codes.greatest, null);
  }

  /**
   * The codes that a runtime gives by its own rule, where the real operator gives {@code x}. They
   * are clamped to two codes, and the rule's excess is about x clipped to those.
   */
  public static Computed byRule(
      NodeBuilder node, Computed x, Grid grid, double least, double greatest, RoundingRule rule) {
    if (!isPositive(grid)) {
      throw new Refusal("a runtime's integer kernel needs a positive scale");
    }
    if (!(rule instanceof RoundingRule.OfCodes codes) || codes.kernel() == null) {
      return rounded(node, x, grid, least, greatest, rule);
    }
    RoundingRule.OfCodes.Kernel kernel = codes.kernel();
    Constant zeros = grid.zeros();
    RoundingRule.OfCodes.Kernel clamped =
        (operands, levels) -> {
          kernel.run(operands, levels);
          for (int j = 0; j < levels.length; j++) {
            long zero = (long) zeros.at(j);
            levels[j] = Math.max((long) least - zero, Math.min((long) greatest - zero, levels[j]));
          }
        };
    RoundingRule whole =
        new RoundingRule.OfCodes(rule.identity(), codes.operands(), rule.excess(), clamped);
    return rounded(node, x, grid, least, greatest, whole);
  }

  private static Computed rounded(
      NodeBuilder node,
      Computed x,
      Grid grid,
      double least,
      double greatest,
      @Nullable RoundingRule rule) {
    double[] lower = grid.numbers(node.budget, least);
    double[] upper = grid.numbers(node.budget, greatest);
    double[] steps = grid.steps().broadcast(node.budget, x.shape()).values();
    int clipped = node.scaling.clip(x.tensor(), lower, upper);
    int tensor = node.graph.add(node.name, new Layer.Quantize(clipped, steps, rule));
    return new Computed(grid.codes(), x.shape(), tensor, grid, false);
  }

  /** Divides in float32 or narrower as runtimes do, so that a weight near a tie gets their code. */
  private static Constant quantized(
      MemoryBudget budget, Constant weights, Grid grid, ElementType precision, boolean saturate) {
    ElementType codes = grid.codes();
    return StepFunctions.apply(
        budget,
        weights,
        codes,
        (j, weight) -> {
          double quotient = (float) weight / (float) grid.steps().at(j);
          quotient = precision.isWide() ? quotient : precision.format().round(quotient, false);
          double zero = grid.zeros().at(j);
          return codes.isFloating()
              ? codes.format().round(quotient + zero, saturate)
              : Math.max(codes.least, Math.min(codes.greatest, Math.rint(quotient) + zero));
        });
  }

  /** Null unless there is one grid, or one for each place along the first or the last axis. */
  private static @Nullable Numbers keptAsCodes(Constant codes, Grid grid) {
    for (Constant part : List.of(codes, grid.steps(), grid.zeros())) {
      if (!codes.numbers().areCompact() || !part.isExact() || part.drift() > 0) {
        return null;
      }
    }
    Numbers steps = grid.steps().numbers();
    Numbers zeros = grid.zeros().numbers();
    int first = grid.isUniform() ? 1 : codes.shape()[0];
    Numbers kept = codes.numbers().dequantised(steps, zeros, first, codes.size() / first);
    return kept != null
        ? kept
        : codes.numbers().dequantised(steps, zeros, codes.shape()[codes.rank() - 1], 1);
  }

  public static Value dequantized(NodeBuilder node, Value value, Grid grid, ElementType type) {
    if (value instanceof Constant codes) {
      Numbers compact = type.isWide() ? keptAsCodes(codes, grid) : null;
      if (compact != null) {
        return new Constant(type, codes.shape(), compact, 0, "", 0);
      }
      Constant real = codes.typed(ElementType.FLOAT64);
      Constant centred = Folding.SUBTRACT.apply(node.budget, real, grid.zeros());
      Constant weights = Folding.MULTIPLY.apply(node.budget, centred, grid.steps());
      // Runtimes multiply in float32, and round that product again.
      return type.isWide()
          ? weights.typed(type)
          : StepFunctions.cast(node.budget, weights.typed(ElementType.FLOAT32), type, false);
    }
    Computed numbers = node.regridded((Computed) value, grid).typed(type);
    // Whatever reads a tensor's grid takes its numbers to rise with its codes.
    return isPositive(grid) ? numbers : numbers.next(numbers.tensor());
  }
}
