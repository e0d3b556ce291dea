package org.hexagondiff.kernel.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** What the vector kernels share. Only they may touch this class: it needs the incubator module. */
public final class Simd {
  public static final VectorSpecies<Double> SPECIES = species();
  public static final int LANES = SPECIES.length();

  private static final int PREFERRED = DoubleVector.SPECIES_PREFERRED.length();

  /** False for a forced width that the CPU lacks, at which vectors stay objects. */
  public static final boolean NATIVE = LANES <= PREFERRED;

  /** Whether C2 compiles masks at this width. On x86 it has none of two lanes. */
  static final boolean MASKS = LANES > 2 || "aarch64".equals(System.getProperty("os.arch"));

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
