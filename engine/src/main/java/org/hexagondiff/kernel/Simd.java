package org.hexagondiff.kernel;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** What the vector kernels share. Only they may touch this class: it needs the incubator module. */
final class Simd {
  static final VectorSpecies<Double> SPECIES = species();
  static final int LANES = SPECIES.length();

  /** Without the instruction, a fused multiply-add is emulated thousands of times slower. */
  static final boolean FMA = Width.flag("UseFMA").equals("true");

  private Simd() {}

  /** {@code a * b + c}, rounded once or twice. */
  static DoubleVector madd(DoubleVector a, DoubleVector b, DoubleVector c) {
    return FMA ? a.fma(b, c) : a.mul(b).add(c);
  }

  private static VectorSpecies<Double> species() {
    int preferred = DoubleVector.SPECIES_PREFERRED.vectorBitSize();
    int bits = Integer.getInteger(Width.PROPERTY, preferred);
    if (bits >= 512) {
      return DoubleVector.SPECIES_512;
    }
    return bits >= 256 ? DoubleVector.SPECIES_256 : DoubleVector.SPECIES_128;
  }
}
