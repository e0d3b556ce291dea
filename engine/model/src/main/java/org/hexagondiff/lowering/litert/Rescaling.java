package org.hexagondiff.lowering.litert;

import org.hexagondiff.graph.Refusal;

/** How a kernel multiplies a whole number by a real factor, and rounds the product. */
sealed interface Rescaling {
  long of(long x);

  /** The factor that it uses in place of the real one. */
  double factor();

  /** How much more than half a unit the result may be from the product with its own factor. */
  double ownExcess(double reach);

  /** These fix the function. */
  double[] numbers();

  /**
   * The same about the real factor, whose double may have been rounded a few times.
   *
   * @param reach a limit on the real product's size. Past it, both are clamped.
   */
  default double excess(double real, double reach) {
    // A tiny factor is flushed to zero. The whole numbers have at most 48 bits, or 32 for Twice.
    double tiny = Math.abs(real) * (this instanceof Twice ? 0x1p31 : 0x1p47);
    double largest = factor() == 0 ? Math.min(reach, tiny) : reach + 2;
    return ownExcess(reach + 2) + (Math.abs(factor() / real - 1) + 0x1p-48) * largest;
  }

  /** Rounds twice: the product's high half with ties upward, then a shift with ties away. */
  record Twice(int mantissa, int shift) implements Rescaling {
    static Twice near(double factor) {
      if (!(Math.abs(factor) < 0x1p30)) {
        throw new Refusal("its scales call for the factor " + factor + ", which no kernel holds");
      }
      int shift = Math.getExponent(factor) + 1;
      long mantissa = FixedPoint.nearest(Math.scalb(factor, 31 - shift));
      if (mantissa == 1L << 31) {
        mantissa /= 2;
        shift++;
      }
      return shift < -31 ? new Twice(0, 0) : new Twice((int) mantissa, shift);
    }

    /** Refuses what would overflow before it is multiplied. */
    Twice taking(double largest) {
      if (!(Math.scalb(largest, Math.max(0, shift)) < 0x1p31)) {
        throw new Refusal("its integer arithmetic may overflow 32 bits");
      }
      return this;
    }

    /** For an accumulator of 64 bits: the mantissa's top half, and one rounding. */
    Once narrowed(double largest) {
      if (shift >= 8 || !(largest < 0x1p47 && largest * factor() < 0x1p30)) {
        throw new Refusal("its integer arithmetic may overflow");
      }
      return new Once(topHalf(), 15 - shift);
    }

    long topHalf() {
      return FixedPoint.SHORT.saturated(FixedPoint.shiftedUp(mantissa, Short.SIZE));
    }

    @Override
    public long of(long x) {
      return FixedPoint.shiftedAway(high(x), Math.max(0, -shift));
    }

    /** The vector loops of LiteRT's optimised kernels break the second tie upward too. */
    long inVectors(long x) {
      return FixedPoint.shiftedUp(high(x), Math.max(0, -shift));
    }

    /** Those written for AVX2 also truncate the product. */
    long inAvx2(long x) {
      return FixedPoint.shiftedUp((x << Math.max(0, shift)) * mantissa >> 31, Math.max(0, -shift));
    }

    private long high(long x) {
      return FixedPoint.INT.times(x << Math.max(0, shift), mantissa);
    }

    @Override
    public double factor() {
      return Math.scalb((double) mantissa, shift - 31);
    }

    /** The first rounding is half a unit before the shift. */
    @Override
    public double ownExcess(double reach) {
      return shift < 0 ? Math.scalb(0.5, shift) : 0;
    }

    @Override
    public double[] numbers() {
      return new double[] {0, mantissa, shift};
    }
  }

  /** Rounds once, with ties upward. */
  record Once(long multiplier, int shift) implements Rescaling {
    @Override
    public long of(long x) {
      return FixedPoint.shiftedUp(x * multiplier, shift);
    }

    @Override
    public double factor() {
      return Math.scalb((double) multiplier, -shift);
    }

    @Override
    public double ownExcess(double reach) {
      return 0;
    }

    @Override
    public double[] numbers() {
      return new double[] {1, (double) multiplier, shift};
    }
  }

  /** Divides by a power of two, with ties away from zero. */
  record Shift(int shift) implements Rescaling {
    @Override
    public long of(long x) {
      return FixedPoint.shiftedAway(x, shift);
    }

    @Override
    public double factor() {
      return Math.scalb(1.0, -shift);
    }

    @Override
    public double ownExcess(double reach) {
      return 0;
    }

    @Override
    public double[] numbers() {
      return new double[] {2, shift};
    }
  }

  /** A float32 product, with ties to even. */
  record InFloat(float scale) implements Rescaling {
    @Override
    public long of(long x) {
      return (long) Math.rint((float) x * scale);
    }

    @Override
    public double factor() {
      return scale;
    }

    /** The whole number and the product are each rounded to float32. */
    @Override
    public double ownExcess(double reach) {
      return 0x1.1p-23 * reach;
    }

    @Override
    public double[] numbers() {
      return new double[] {3, scale};
    }
  }
}
