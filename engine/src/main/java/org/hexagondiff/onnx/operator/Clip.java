package org.hexagondiff.onnx.operator;

/** {@code min(max(x, lower), upper)}. */
final class Clip implements Operator {
  /** Subtracting a limit beyond this and adding it back would cost x most of its digits. */
  private static final double MODERATE = 0x1p20;

  @Override
  public Value lower(Call call) {
    Computed x = call.computed(call.value(0));
    double lower = limit(call, "min", 1, -Float.MAX_VALUE);
    double upper = limit(call, "max", 2, Float.MAX_VALUE);
    int clipped = between(call, x.typed(ElementType.FLOAT64), lower, upper).tensor();
    Grid codes = x.type().isFloating() ? null : x.grid();
    boolean halves = x.type() == ElementType.FLOAT16 && call.opset >= 11;
    return new Computed(x.type(), x.shape(), clipped, codes, halves);
  }

  private static double limit(Call call, String attribute, int index, float open) {
    if (call.opset < 11) {
      return call.attributes.number(attribute, open);
    }
    if (!call.has(index)) {
      return open;
    }
    Arithmetic.requireOneType(call.value(0), call.value(index));
    return call.scalar(index);
  }

  /** The largest float32 is how ONNX spells an open side. */
  static Computed between(Call call, Computed x, double lower, double upper) {
    double[] floor = {lower};
    double[] ceiling = {upper};
    if (isModerate(floor) && isModerate(ceiling)) {
      return x.next(call.graph.clip(call.name, x.tensor(), floor, ceiling));
    }
    Computed y = x;
    if (isModerate(floor)) {
      y = y.next(call.graph.clip(call.name, y.tensor(), floor, null));
    } else if (lower != -Float.MAX_VALUE && lower != Double.NEGATIVE_INFINITY) {
      y = Variadic.MAX.between(call, y, Constant.scalar(lower));
    }
    if (isModerate(ceiling)) {
      y = y.next(call.graph.clip(call.name, y.tensor(), null, ceiling));
    } else if (upper != Float.MAX_VALUE && upper != Double.POSITIVE_INFINITY) {
      y = Variadic.MIN.between(call, y, Constant.scalar(upper));
    }
    return y;
  }

  static boolean isModerate(double[] limits) {
    for (double limit : limits) {
      if (!(Math.abs(limit) <= MODERATE)) {
        return false;
      }
    }
    return true;
  }
}
