package org.hexagondiff.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.kernel.product.Products;
import org.hexagondiff.kernel.simd.MultiplyAdd;
import org.hexagondiff.kernel.simd.Simd;
import org.hexagondiff.kernel.simd.Width;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WidthTest {
  /** Otherwise the other tests would quietly check the scalar kernels, or one width, alone. */
  @Test
  void theTestsRunTheVectorKernelsAskedFor() {
    assertTrue(Width.VECTOR);
    Integer bits = Integer.getInteger(Width.PROPERTY);
    if (bits != null) {
      assertEquals(bits, Simd.SPECIES.vectorBitSize());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--add-modules=jdk.incubator.vector, true",
    "-Dhexagondiff.kernels=256, false",
    "--add-modules=jdk.incubator.vector -Dhexagondiff.kernels=scalar, false",
    "--add-modules=jdk.incubator.vector -Xint, false",
    "--add-modules=jdk.incubator.vector -XX:TieredStopAtLevel=1, false"
  })
  void vectorsNeedTheModuleAndTheOptimisingCompiler(String flags, String vector)
      throws IOException {
    assertEquals(vector, probe(flags, "vector"));
  }

  @Test
  void theModuleIsAddedWithoutAWarningWhereItsLoaderIsExported() throws IOException {
    assertEquals(
        "true", probe("--add-exports=java.base/jdk.internal.module=ALL-UNNAMED", "loaded"));
  }

  @Test
  void fusedMultiplyAddIsUsedExactlyWhereTheJvmHasTheInstruction() throws IOException {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    assertEquals(jvm.getVMOption("UseFMA").getValue(), String.valueOf(MultiplyAdd.FMA));
    assertEquals("false", probe("-XX:-UseFMA", "fma"));
  }

  private static String probe(String flags, String question) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(flags.split(" ", -1)));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Probe.class.getName()));
    command.add(question);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*OPTIONS"));
    String said = new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    return flags.contains("--add-modules") ? said.substring(said.lastIndexOf('\n') + 1) : said;
  }

  static final class Probe {
    private Probe() {}

    public static void main(String[] args) {
      System.out.print(
          switch (args[0]) {
            case "vector" -> Width.VECTOR;
            case "fma" -> MultiplyAdd.FMA;
            default -> Width.VECTOR && Width.load(Products.class, "Vector") != null;
          });
    }
  }
}
