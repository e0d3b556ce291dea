package org.hexagondiff.kernel.simd;

/** Decides once which kernels this JVM runs. */
public final class Width {
  /** Set to {@code scalar}, {@code vector}, or 128, 256 or 512 bits, to force the choice. */
  public static final String PROPERTY = "hexagondiff.kernels";

  /** Arrays that vector loops run along are padded to a multiple of this, the widest vector. */
  public static final int PADDING = 8;

  /** Whether the Vector API is present, wanted and compiled to SIMD instructions. */
  public static final boolean VECTOR =
      !"scalar".equals(System.getProperty(PROPERTY))
          && ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
          && hasOptimisingCompiler();

  /** Whether to wait for the vector kernels, in place of starting on the scalar ones. */
  public static final boolean FORCED = System.getProperty(PROPERTY) != null;

  private Width() {}

  public static int padded(int length) {
    return (length + PADDING - 1) & -PADDING;
  }

  /** The vector version of a kernel interface, loaded by name so that it links only if it can. */
  public static <T> T load(Class<T> kernels, String simpleName) {
    try {
      String name = kernels.getPackageName() + "." + simpleName;
      return Class.forName(name).asSubclass(kernels).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load " + simpleName, e);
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
