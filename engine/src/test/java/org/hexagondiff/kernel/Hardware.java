package org.hexagondiff.kernel;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import jdk.incubator.vector.DoubleVector;

/** What tests need to know about the CPU. */
public final class Hardware {
  private Hardware() {}

  /** Skips an allocation test at a forced width that the CPU lacks, where vectors are objects. */
  public static void assumeNativeWidth() {
    assumeTrue(
        !Width.VECTOR || Simd.LANES <= DoubleVector.SPECIES_PREFERRED.length(),
        "this CPU lacks the chosen vector width");
  }
}
