package org.hexagondiff.graph;

/**
 * The identity above zero and {@code leak * x} below. It commutes with positive scaling, which lets
 * a hexagon use any beta.
 */
public record Rectifier(double leak) implements Activation {
  public static final Rectifier RELU = new Rectifier(0);
  public static final Rectifier ABS = new Rectifier(-1);

  @Override
  public String name() {
    return leak == 0 ? "Relu" : "LeakyRelu";
  }

  @Override
  public double value(double x) {
    return x < 0 ? leak * x + 0.0 : x;
  }

  @Override
  public double derivative(double x) {
    return x > 0 ? 1 : leak;
  }

  @Override
  public double valueError(double x) {
    return x >= 0 || leak == 0 ? 0 : Math.ulp(leak * x);
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return leak == 0 ? 0 : 0x1p-23 * Math.abs(leak) * Math.max(-lower, upper) + Float.MIN_NORMAL;
  }

  @Override
  public double steepest(double lower, double upper) {
    return Math.max(upper > 0 ? 1 : 0, lower < 0 ? Math.abs(leak) : 0);
  }
}
