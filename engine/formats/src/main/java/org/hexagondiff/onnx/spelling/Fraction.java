package org.hexagondiff.onnx.spelling;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;

/** An exact rational number in lowest terms, with a positive denominator. */
record Fraction(BigInteger top, BigInteger bottom) {
  static final Fraction ZERO = of(0);
  static final Fraction ONE = of(1);

  Fraction {
    BigInteger common = top.gcd(bottom).multiply(BigInteger.valueOf(bottom.signum()));
    top = top.divide(common);
    bottom = bottom.divide(common);
  }

  static Fraction of(double value) {
    int exponent = value == 0 ? 0 : Math.getExponent(value) - 52;
    BigInteger digits = BigInteger.valueOf((long) Math.scalb(value, -exponent));
    return new Fraction(
        digits.shiftLeft(Math.max(exponent, 0)), BigInteger.ONE.shiftLeft(Math.max(-exponent, 0)));
  }

  boolean isZero() {
    return top.signum() == 0;
  }

  Fraction plus(Fraction other) {
    return new Fraction(
        top.multiply(other.bottom).add(other.top.multiply(bottom)), bottom.multiply(other.bottom));
  }

  Fraction times(Fraction other) {
    return new Fraction(top.multiply(other.top), bottom.multiply(other.bottom));
  }

  Fraction times(double other) {
    return times(of(other));
  }

  Fraction over(Fraction other) {
    return new Fraction(top.multiply(other.bottom), bottom.multiply(other.top));
  }

  /** The double that equals this number, or NaN if none does. */
  double exactly() {
    double near = near();
    return Double.isFinite(near) && of(near).equals(this) ? near : Double.NaN;
  }

  Constant constant() {
    double near = near();
    if (!isZero() && !(Math.abs(near) > 1e-100 && Math.abs(near) < 1e100)) {
      throw new Refusal("a constant is out of range");
    }
    String derivation = new Derivation("fraction").with(top + "/" + bottom).finish();
    return Double.isNaN(exactly())
        ? new Constant(ElementType.FLOAT64, new int[0], new double[] {near}, 2, derivation, 0)
        : Constant.scalar(near);
  }

  double near() {
    return new BigDecimal(top).divide(new BigDecimal(bottom), MathContext.DECIMAL128).doubleValue();
  }
}
