package org.hexagondiff.kernel;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** The multiply-add that scalar and vector kernels agree on. */
final class Fused {
  /** Without the instruction, a fused multiply-add is emulated thousands of times slower. */
  static final boolean FMA = hasInstruction();

  private Fused() {}

  /** {@code a * b + c}, rounded once or twice. */
  static double madd(double a, double b, double c) {
    return FMA ? Math.fma(a, b, c) : a * b + c;
  }

  private static boolean hasInstruction() {
    try {
      HotSpotDiagnosticMXBean bean =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return bean != null && bean.getVMOption("UseFMA").getValue().equals("true");
    } catch (IllegalArgumentException | LinkageError absent) {
      return false;
    }
  }
}
