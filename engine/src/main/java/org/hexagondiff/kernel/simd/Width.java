package org.hexagondiff.kernel.simd;

import org.jspecify.annotations.Nullable;

/** Decides once which kernels this JVM runs. */
public final class Width {
  /** Set to {@code scalar}, {@code vector}, or 128, 256 or 512 bits, to force the choice. */
  public static final String PROPERTY = "hexagondiff.kernels";

  /** Arrays that vector loops run along are padded to a multiple of this, the widest vector. */
  public static final int PADDING = 8;

  /** Whether the Vector API is present, wanted and compiled to SIMD instructions. */
  public static final boolean VECTOR =
      !"scalar".equals(System.getProperty(PROPERTY))
          && VectorModule.isAvailable()
          && hasOptimisingCompiler();

  /** Whether to wait for the vector kernels, in place of starting on the scalar ones. */
  public static final boolean FORCED = System.getProperty(PROPERTY) != null;

  private Width() {}

  public static int padded(int length) {
    return (length + PADDING - 1) & -PADDING;
  }

  /**
   * The vector version of a kernel interface, loaded by name so that it links only if it can; null
   * if the runtime turns out to lack the module, or the kernel has no version for it.
   *
   * @param maskless what ends the name of the version that needs no mask, if there is one
   */
  public static <T> @Nullable T load(Class<T> kernels, @Nullable String maskless) {
    if (!VectorModule.load()) {
      return null;
    }
    String ending = Simd.MASKS ? "Vector" : maskless;
    if (ending == null) {
      return null;
    }
    String name = kernels.getName() + ending;
    try {
      return Class.forName(name).asSubclass(kernels).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load " + name, e);
    }
  }

  /**
   * Without C2, vector code runs lane by lane and allocates. The JVM's description of itself shows
   * the usual ways to lose it (another JVM, Graal, -Xint, -XX:TieredStopAtLevel=1), and unlike its
   * flags it is free to read.
   */
  private static boolean hasOptimisingCompiler() {
    String mode = System.getProperty("java.vm.info", "");
    return System.getProperty("java.vm.name", "").endsWith("Server VM")
        && !System.getProperty("java.vm.version", "").contains("jvmci")
        && !mode.contains("interpreted")
        && !mode.contains("emulated-client");
  }
}
