package org.hexagondiff.kernel;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.hexagondiff.kernel.simd.Simd;
import org.hexagondiff.kernel.simd.Width;

/** What tests need to know about the CPU. */
public final class Hardware {
  private Hardware() {}

  /**
   * Brings in the vector kernels, but skips the test at a forced width where vectors are objects.
   */
  public static void warmUpNativeWidth() {
    assumeTrue(!Width.VECTOR || Simd.NATIVE, "the chosen vector width is emulated");
    Kernels.warmUp();
  }
}
