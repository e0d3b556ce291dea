package org.hexagondiff.activation.curve;

/**
 * The complementary error function, from Taylor polynomials of degree 10 at the multiples of 1/16.
 *
 * <p>The absolute error, in u = 2^-53. By Cramer's inequality for Hermite functions, a polynomial
 * is within 5e-20 of the function up to 1/32 from its node. The nodes' values are summed from 6
 * down, where erfc is below 0.2 u. The 192 half steps add 0.1 u by truncation. They sum to 1 and
 * each is computed within 8 u, relatively. The partial sums add up to less than 10, so their
 * rounding adds 10 u. A last polynomial and the reflection add 4 u. That makes 23 u.
 */
final class Erfc {
  /** 32 u. */
  static final double ERROR = 0x1p-48;

  static final double TWO_OVER_ROOT_PI = 1.1283791670955126;

  private static final int PER_UNIT = 16;
  private static final int LAST = 6 * PER_UNIT;
  private static final int TERMS = 11;
  private static final double[] TAYLOR = taylor();

  private Erfc() {}

  static double of(double x) {
    double size = Math.abs(x);
    double tail = 0;
    if (size * PER_UNIT < LAST) {
      int node = (int) Math.rint(size * PER_UNIT);
      tail = TAYLOR[node * TERMS] + change(TAYLOR, node, size - (double) node / PER_UNIT);
    }
    return x < 0 ? 2 - tail : tail;
  }

  private static double change(double[] taylor, int node, double offset) {
    double sum = 0;
    for (int power = TERMS - 1; power > 0; power--) {
      sum = (sum + taylor[node * TERMS + power]) * offset;
    }
    return sum;
  }

  private static double[] taylor() {
    double[] taylor = new double[(LAST + 1) * TERMS];
    double half = 0.5 / PER_UNIT;
    for (int node = LAST; node >= 0; node--) {
      double x = (double) node / PER_UNIT;
      // The coefficients of the derivative g follow from g' = -2 x g.
      double previous = 0;
      double current = -TWO_OVER_ROOT_PI * Math.exp(-x * x);
      for (int power = 1; power < TERMS; power++) {
        taylor[node * TERMS + power] = current / power;
        double next = -2 * (x * current + previous) / power;
        previous = current;
        current = next;
      }
      if (node < LAST) {
        double step = change(taylor, node + 1, -half) - change(taylor, node, half);
        taylor[node * TERMS] = taylor[(node + 1) * TERMS] + step;
      }
    }
    return taylor;
  }
}
