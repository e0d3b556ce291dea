package org.hexagondiff.tensor;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on constants. Integers and narrow floats come out as ONNX computes them. Wider floats
 * stand for real numbers, so their roundings are counted.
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

  private static final double UNIT = 0x1p-53;

  /** A constant leaves two roundings to the operator that makes weights of it. */
  static final int MOST_ROUNDINGS = Layer.WEIGHT_ROUNDINGS - 2;

  /** Broadcasts the operands; the result has the first one's type. */
  public Constant apply(MemoryBudget budget, Constant first, Constant second) {
    Constant result = attempt(budget, first, second);
    if (result == null) {
      throw new Refusal("a constant takes too many rounded steps to compute");
    }
    return result;
  }

  /** The same, or null if the result is too inexact for a weight: rounded terms may cancel. */
  public @Nullable Constant attempt(MemoryBudget budget, Constant first, Constant second) {
    int[] shape = Shapes.broadcast(first.shape(), second.shape());
    Constant a = first.spread(budget, shape);
    Constant b = second.spread(budget, shape);
    ElementType type = a.type();
    double[] values = budget.doubles(Shapes.size(shape));
    boolean exact = true;
    double inherited = 0;
    double drift = 0;
    for (int j = 0; j < values.length; j++) {
      double x = a.at(j);
      double y = b.at(j);
      double result = checked(type, x, y);
      values[j] = result + 0.0;
      if (Double.isInfinite(result)) {
        continue;
      }
      exact = exact && (!type.isWide() || isExact(x, y, result));
      if (!a.isExact() || !b.isExact()) {
        inherited =
            Math.max(inherited, passedOn(x, a.roundings() * UNIT, y, b.roundings() * UNIT, result));
      }
      if (a.drift() > 0 || b.drift() > 0) {
        drift = Math.max(drift, passedOn(x, a.drift(), y, b.drift(), result));
      }
      if (type == ElementType.FLOAT32
          && result != 0
          && !isNormalFloat(result)
          && (float) result != result) {
        drift = Double.POSITIVE_INFINITY;
      }
    }
    // The count is rounded, since terms of second order are far below the margins in a proof.
    double roundings = Math.ceil(inherited / UNIT - 0x1p-10) + (exact ? 0 : this == POWER ? 2 : 1);
    if (!(roundings <= Layer.WEIGHT_ROUNDINGS - 1)) {
      return null;
    }
    String derivation = roundings == 0 ? "" : Constant.derivation(name(), a, b);
    Constant result = new Constant(type, shape, values, (int) roundings, derivation, drift);
    if (type != ElementType.FLOAT32 || (drift == 0 && exact && result.fitsFloat32())) {
      return result;
    }
    double own = Constant.ONE_ROUNDING * (this == POWER ? 8 : 1);
    return result.drifting(drift == 0 ? own : Math.nextUp(drift + own * (1 + drift)));
  }

  private static boolean isNormalFloat(double value) {
    return Math.abs(value) >= Float.MIN_NORMAL && Math.abs(value) <= Float.MAX_VALUE;
  }

  /** The result's relative error if the operands have these. */
  private double passedOn(double x, double xError, double y, double yError, double result) {
    return switch (this) {
      case ADD, SUBTRACT -> Constant.share(Math.abs(x) * xError + Math.abs(y) * yError, result);
      case MULTIPLY, DIVIDE -> Constant.compounded(xError, yError);
      case ROOT -> xError < 1 ? xError : Double.POSITIVE_INFINITY;
      case POWER -> {
        double logarithm = x == 0 || yError == 0 ? 0 : Math.abs(Math.log(Math.abs(x))) * yError;
        double base = Constant.compounded(xError, 0) * (1 + yError);
        yield Constant.share(Math.expm1(Math.abs(y) * (base + logarithm)), 1);
      }
    };
  }

  /** One result, as its type holds it. It is infinite only if an operand is, as in a mask. */
  private double checked(ElementType type, double x, double y) {
    if (this == DIVIDE && y == 0) {
      throw new Refusal("it divides by zero");
    }
    double result = of(x, y);
    boolean masks = Double.isInfinite(result) && (Double.isInfinite(x) || Double.isInfinite(y));
    if (!masks && (!Double.isFinite(result) || underflows(x, y, result))) {
      throw new Refusal("a constant computed from " + x + " and " + y + " is out of range");
    }
    if (type.isFloating()) {
      return type.isWide() ? result : type.format().round(result, false);
    }
    long whole = this == DIVIDE ? (long) x / (long) y : (long) result;
    if (!type.holds(x) || !type.holds(y) || !type.holds((double) whole)) {
      throw new Refusal("a constant overflows " + type);
    }
    return (double) whole;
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
