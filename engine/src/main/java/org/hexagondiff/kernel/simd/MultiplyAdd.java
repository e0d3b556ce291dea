package org.hexagondiff.kernel.simd;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** The multiply-add that scalar and vector kernels agree on. */
public final class MultiplyAdd {
  /** Without the instruction, a fused multiply-add is emulated thousands of times slower. */
  public static final boolean FMA = hasInstruction();

  private MultiplyAdd() {}

  /** {@code a * b + c}, rounded once or twice. */
  public static double madd(double a, double b, double c) {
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
