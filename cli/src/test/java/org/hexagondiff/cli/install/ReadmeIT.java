package org.hexagondiff.cli.install;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadmeIT {
  @ParameterizedTest
  @ValueSource(strings = {"jdk.incubator.vector", "java.base"})
  void theEmbeddingExampleCompilesAndRuns(String module, @TempDir Path folder) throws Exception {
    Path checkout = Path.of("..");
    Matcher block =
        Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(checkout.resolve("README.md")));
    assertTrue(block.find(), "the README has no Java example");
    Path source = Files.writeString(folder.resolve("Example.java"), block.group(1));
    Finished run =
        Finished.of(
            checkout,
            Map.of(),
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--add-modules=" + module,
            "-cp",
            String.join(File.separator, "cli", "target", "lib", "hexagondiff.jar"),
            source.toString());
    assertTrue(run.expect(0).out().toLowerCase(Locale.ROOT).contains("equivalent"), run.out());
  }
}
