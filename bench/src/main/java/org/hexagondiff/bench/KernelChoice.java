package org.hexagondiff.bench;

import org.hexagondiff.kernel.simd.Width;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Puts vector beside scalar. A benchmark takes this as a parameter of its setup method, and must
 * not touch the engine earlier, since a JVM chooses its kernels once.
 */
@State(Scope.Benchmark)
public class KernelChoice {
  /** Also 128, 256 or 512, for a vector width. */
  @Param({"vector", "scalar"})
  public String kernels;

  @Setup
  public void choose() {
    System.setProperty(Width.PROPERTY, kernels);
    if (Width.VECTOR == kernels.equals("scalar")) {
      throw new IllegalStateException("this JVM does not run the kernels asked for: " + kernels);
    }
  }
}
