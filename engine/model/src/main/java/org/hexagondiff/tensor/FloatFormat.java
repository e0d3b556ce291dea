package org.hexagondiff.tensor;

import org.hexagondiff.graph.Refusal;

/** The floating-point formats of 16 bits or fewer. */
public enum FloatFormat {
  FLOAT16(5, 10, 15, 65_504),
  BFLOAT16(8, 7, 127, 0x1.fep127),
  E4M3FN(4, 3, 7, 448),
  E4M3FNUZ(4, 3, 8, 240),
  E5M2(5, 2, 15, 57_344),
  E5M2FNUZ(5, 2, 16, 57_344),
  E2M1(2, 1, 1, 6);

  private final int exponentBits;
  private final int fractionBits;
  private final int bias;
  private final double largest;

  FloatFormat(int exponentBits, int fractionBits, int bias, double largest) {
    this.exponentBits = exponentBits;
    this.fractionBits = fractionBits;
    this.bias = bias;
    this.largest = largest;
  }

  /** The number in the low bits. */
  public double decode(int bits) {
    int fraction = bits & ((1 << fractionBits) - 1);
    int exponent = (bits >> fractionBits) & ((1 << exponentBits) - 1);
    boolean negative = ((bits >> (fractionBits + exponentBits)) & 1) == 1;
    double significand = exponent == 0 ? fraction : fraction + (1 << fractionBits);
    double size = Math.scalb(significand, Math.max(exponent, 1) - bias - fractionBits);
    if (size > largest) {
      size = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    } else if (size == 0 && negative && (this == E4M3FNUZ || this == E5M2FNUZ)) {
      size = Double.NaN;
    }
    return negative ? -size : size;
  }

  /** The nearest number, ties going to even. Only the formats of 8 bits honour {@code saturate}. */
  public double round(double x, boolean saturate) {
    double spacing = Math.scalb(1.0, Math.max(Math.getExponent(x), 1 - bias) - fractionBits);
    double rounded = Double.isInfinite(x) ? x : Math.rint(x / spacing) * spacing;
    if (Math.abs(rounded) <= largest) {
      return rounded;
    }
    boolean wide = this == FLOAT16 || this == BFLOAT16;
    if (this == E2M1 || (saturate && !wide)) {
      return Math.copySign(largest, x);
    }
    if (!wide && this != E5M2) {
      throw new Refusal("the constant " + x + " becomes NaN in a float of 8 bits");
    }
    return x * Double.POSITIVE_INFINITY;
  }
}
