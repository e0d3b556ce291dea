package org.hexagondiff.bench.track;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a time depends on besides the code. */
record Machine(String jdk, String cpu, int cores, String os) {
  static Machine current() throws IOException, InterruptedException {
    return new Machine(
        System.getProperty("java.vendor") + " " + Runtime.version(),
        cpuModel(),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name") + " " + System.getProperty("os.arch"));
  }

  private static String cpuModel() throws IOException, InterruptedException {
    String architecture = System.getProperty("os.arch");
    return switch (System.getProperty("os.name")) {
      case "Linux" ->
          Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
              .filter(line -> line.startsWith("model name"))
              .map(line -> line.substring(line.indexOf(':') + 1).strip())
              .findFirst()
              .orElse(architecture);
      case "Mac OS X" -> Programs.output(Path.of("."), "sysctl", "-n", "machdep.cpu.brand_string");
      default -> architecture;
    };
  }

  @Override
  public String toString() {
    return jdk + ", " + cpu + ", " + cores + " cores, " + os;
  }
}
