package org.hexagondiff.kernel.simd;

/**
 * The Vector API's module. A JVM that starts with it prints a warning and starts more slowly, so it
 * is added when first needed if the program's manifest or flags export the JDK's module loader.
 */
final class VectorModule {
  private static final String NAME = "jdk.incubator.vector";
  private static final String LOADER_PACKAGE = "jdk.internal.module";

  private static boolean present = isBooted();

  private VectorModule() {}

  /** Asking the layer for an absent module would start streams, which a short run does without. */
  private static boolean isBooted() {
    for (Module module : ModuleLayer.boot().modules()) {
      if (module.getName().equals(NAME)) {
        return true;
      }
    }
    return false;
  }

  static synchronized boolean isAvailable() {
    return present
        || Object.class.getModule().isExported(LOADER_PACKAGE, VectorModule.class.getModule());
  }

  /**
   * Adds the module unless it is there, and returns false in a runtime that was built without it.
   */
  static synchronized boolean load() {
    try {
      if (!present) {
        Object vector =
            Class.forName(LOADER_PACKAGE + ".Modules")
                .getMethod("loadModule", String.class)
                .invoke(null, NAME);
        VectorModule.class.getModule().addReads((Module) vector);
        present = true;
      }
      return true;
    } catch (ReflectiveOperationException absent) {
      return false;
    }
  }
}
