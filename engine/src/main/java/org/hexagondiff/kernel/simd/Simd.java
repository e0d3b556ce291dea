package org.hexagondiff.kernel.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** What the vector kernels share. Only they may touch this class: it needs the incubator module. */
public final class Simd {
  public static final VectorSpecies<Double> SPECIES = species();
  public static final int LANES = SPECIES.length();

  private static final int PREFERRED = DoubleVector.SPECIES_PREFERRED.length();

  /**
   * False for a forced width at which vectors stay objects: one that the CPU lacks, or x86's
   * narrowest.
   */
  public static final boolean NATIVE = LANES == PREFERRED || (LANES > 2 && LANES < PREFERRED);

  private Simd() {}

  private static VectorSpecies<Double> species() {
    int preferred = DoubleVector.SPECIES_PREFERRED.vectorBitSize();
    int bits = Integer.getInteger(Width.PROPERTY, preferred);
    if (bits >= 512) {
      return DoubleVector.SPECIES_512;
    }
    return bits >= 256 ? DoubleVector.SPECIES_256 : DoubleVector.SPECIES_128;
  }
}
