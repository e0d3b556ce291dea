package org.hexagondiff.onnx.tensor;

import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Recipe;
import org.hexagondiff.graph.Refusal;

/**
 * Arithmetic on constants. Integers and float16 come out as ONNX computes them. Wider floats stand
 * for real numbers, so their roundings are counted.
 */
public enum Folding {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  POWER,
  /** The square root of the first operand. */
  ROOT;

  /** Below this an error term may underflow, and a rounding is no longer relative. */
  private static final double TINY = 0x1p-900;

  /** Whether the result is still within a few roundings: a sum of rounded terms may cancel. */
  public boolean accepts(Constant a, Constant b) {
    int before = a.roundings() + b.roundings();
    if (this == POWER) {
      return before == 0;
    }
    return (this == ADD || this == SUBTRACT) ? before == 0 : before < Layer.WEIGHT_ROUNDINGS - 1;
  }

  /** Broadcasts the operands; the result has the first one's type. */
  public Constant apply(MemoryBudget budget, Constant first, Constant second) {
    if (!accepts(first, second)) {
      throw new Refusal("a constant takes too many rounded steps to compute");
    }
    int[] shape = Shapes.broadcast(first.shape(), second.shape());
    Constant a = first.spread(budget, shape);
    Constant b = second.spread(budget, shape);
    ElementType type = a.type();
    double[] values = budget.doubles(Shapes.size(shape));
    boolean exact = true;
    for (int j = 0; j < values.length; j++) {
      double x = a.at(j);
      double y = b.at(j);
      if (this == DIVIDE && y == 0) {
        throw new Refusal("it divides by zero");
      }
      double result = of(x, y);
      boolean masks = Double.isInfinite(result) && (Double.isInfinite(x) || Double.isInfinite(y));
      if (!masks && (!Double.isFinite(result) || underflows(x, y, result))) {
        throw new Refusal("a constant computed from " + x + " and " + y + " is out of range");
      }
      if (!type.isFloating()) {
        if (this == DIVIDE) {
          long truncated = (long) x / (long) y;
          result = (double) truncated;
        } else if (this == POWER) {
          result = result < 0 ? Math.ceil(result) : Math.floor(result);
        }
        if (!type.holds(x) || !type.holds(y) || !type.holds(result)) {
          throw new Refusal("a constant overflows " + type);
        }
      } else if (type == ElementType.FLOAT16) {
        result = Float16.round(result);
      } else {
        exact = exact && (masks || isExact(x, y, result));
      }
      values[j] = result + 0.0;
    }
    int roundings = a.roundings() + b.roundings() + (exact ? 0 : this == POWER ? 2 : 1);
    if (roundings == 0) {
      return new Constant(type, shape, values);
    }
    Recipe recipe = new Recipe(name());
    recipe.with(a.recipe()).with(a.values()).with(b.recipe()).with(b.values());
    return new Constant(type, shape, values, roundings, recipe.finish());
  }

  private double of(double x, double y) {
    return switch (this) {
      case ADD -> x + y;
      case SUBTRACT -> x - y;
      case MULTIPLY -> x * y;
      case DIVIDE -> x / y;
      case POWER -> StrictMath.pow(x, y);
      case ROOT -> Math.sqrt(x);
    };
  }

  private boolean underflows(double x, double y, double result) {
    boolean relative = this != ADD && this != SUBTRACT && x != 0 && y != 0;
    return relative && (Math.abs(result) < TINY || Math.abs(x) < TINY);
  }

  private boolean isExact(double x, double y, double result) {
    return switch (this) {
      case ADD -> result - x == y && result - y == x;
      case SUBTRACT -> x - result == y && result + y == x;
      case MULTIPLY -> isExactProduct(x, y, result);
      case DIVIDE -> isExactProduct(result, y, x);
      case POWER -> y == 0 || y == 1 || x == 0 || x == 1;
      case ROOT -> isExactProduct(result, result, x);
    };
  }

  /** The first test spares the usual case an FMA, which some CPUs only emulate. */
  private static boolean isExactProduct(double x, double y, double product) {
    return ((float) x == x && (float) y == y) ? x * y == product : Math.fma(x, y, -product) == 0;
  }
}
