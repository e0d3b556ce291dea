package org.hexagondiff.bench.track;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;

/** Runs other programs. */
final class Programs {
  private Programs() {}

  /** Returns all that the command printed, and fails with it unless the command succeeds. */
  static String output(Path directory, String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new Failure((String.join(" ", command) + " failed\n" + output).strip());
    }
    return output;
  }
}
