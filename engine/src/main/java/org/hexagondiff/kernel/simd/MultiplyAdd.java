package org.hexagondiff.kernel.simd;

/** The multiply-add that scalar and vector kernels agree on. */
public final class MultiplyAdd {
  /** Without the instruction, a fused multiply-add is emulated thousands of times slower. */
  public static final boolean FMA = hasInstruction();

  private MultiplyAdd() {}

  /** {@code a * b + c}, rounded once or twice. */
  public static double madd(double a, double b, double c) {
    return FMA ? Math.fma(a, b, c) : a * b + c;
  }

  public static float madd(float a, float b, float c) {
    return FMA ? Math.fma(a, b, c) : a * b + c;
  }

  /**
   * The instruction hands on a NaN's payload, and the JDK's emulation does not. Asking the JVM for
   * its flag instead would load its management classes, which a short run has no time for.
   */
  private static boolean hasInstruction() {
    long marked = Double.doubleToRawLongBits(Double.NaN) | 1;
    return Double.doubleToRawLongBits(Math.fma(Double.longBitsToDouble(marked), 1, 1)) == marked;
  }
}
