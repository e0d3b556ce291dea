package org.hexagondiff.cli.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.app.report.Release;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unpacks the archive into a path with a space, and runs it through a relative link. */
@DisabledOnOs(OS.WINDOWS)
class ArchiveIT {
  private static final String NAME = "hexagondiff-" + Release.VERSION;
  private static final String CHECK =
      "\"$LAUNCHER\" check first.onnx second.onnx box.vnnlib --json --epsilon ";

  @TempDir static Path folder;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    Path target = Files.createDirectory(folder.resolve("my tools"));
    String archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath().toString();
    Finished.of(target, Map.of(), "tar", "xzf", archive).expect(0);
    home = target.resolve(NAME);
    Files.createSymbolicLink(
        folder.resolve("link"), folder.relativize(home.resolve("bin/hexagondiff")));
  }

  @ParameterizedTest
  @CsvSource({"0.05, 0, equivalent", "0.001, 1, different"})
  void theVerdictIsAloneOnStandardOutput(String epsilon, int exit, String verdict)
      throws Exception {
    String out = shell(Map.of(), CHECK + epsilon).expect(exit).out();
    assertTrue(out.startsWith("{") && out.contains('"' + verdict + '"'), out);
  }

  @Test
  void theVectorKernelsRunWithoutAWarning() throws Exception {
    Finished run =
        shell(Map.of("HEXAGONDIFF_OPTS", "-Dhexagondiff.kernels=vector"), CHECK + "0.05").expect(0);
    assertTrue(run.out().contains("\"vector-"), run.out());
    assertEquals("", run.err());
  }

  @Test
  void theFirstExampleOfItsReadmeRuns() throws Exception {
    String readme = Files.readString(home.resolve("README.md"));
    String example = readme.split("```sh\n", 2)[1].split("```", 2)[0];
    Map<String, String> cache = Map.of("XDG_CACHE_HOME", folder.resolve("my cache").toString());
    String out = Finished.of(home, cache, "sh", "-ec", example).expect(0).out();
    assertTrue(out.startsWith("equivalent"), out);
  }

  @Test
  void classesComeFromTheSharedArchive() throws Exception {
    // JDK 17 leaves out the classes of a jar whose path has a space.
    String plain = "cp -R \"$PWD/../..\" \"$COPY\" && LAUNCHER=$COPY/bin/hexagondiff && ";
    Map<String, String> settings =
        Map.of("HEXAGONDIFF_OPTS", "-Xlog:class+load", "COPY", folder.resolve("plain").toString());
    String out = shell(settings, plain + CHECK + "0.05").expect(0).out();
    for (String name : List.of("org.hexagondiff.NetworkPair", "picocli.CommandLine")) {
      assertTrue(out.contains(name + " source: shared objects file"), name);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HEXAGONDIFF_OPTS, -Xmx1k",
    "JAVA_TOOL_OPTIONS, -XX:+NoSuchFlag",
    "JDK_JAVA_OPTIONS, --no-such-flag",
    "JAVA_HOME, /no/such/jdk"
  })
  void aJvmThatCannotStartGivesNoVerdict(String variable, String value) throws Exception {
    shell(Map.of(), CHECK + "0.05").expect(0);
    assertEquals("", shell(Map.of(variable, value), CHECK + "0.05").expect(4).out());
  }

  @Test
  void theUsersCollectorAndHeapAreAccepted() throws Exception {
    shell(Map.of("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -Xmx256m"), CHECK + "0.05").expect(0);
  }

  @Test
  void noCacheIsNeeded() throws Exception {
    shell(Map.of("XDG_CACHE_HOME", home.resolve("lib/hexagondiff.jar").toString()), CHECK + "0.05")
        .expect(0);
  }

  @Test
  void accentedPathsOpenUnderAnAsciiLocale() throws Exception {
    String script =
        "name=$(printf 'r\\303\\251seau.onnx') && cp first.onnx \"$name\" && "
            + CHECK.replace("first.onnx", "\"$name\"")
            + "0.05; code=$?; rm \"$name\"; exit $code";
    shell(Map.of("LC_ALL", "C"), script).expect(0);
  }

  @Test
  void completionLoadsInBash() throws Exception {
    Finished.of(
            home, Map.of(), "bash", "-ec", ". completion/hexagondiff.bash; complete -p hexagondiff")
        .expect(0);
  }

  private static Finished shell(Map<String, String> variables, String script) throws Exception {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("LAUNCHER", folder.resolve("link").toString());
    environment.putIfAbsent("XDG_CACHE_HOME", folder.resolve("my cache").toString());
    return Finished.of(home.resolve("testdata/mlp_relu_fp16w"), environment, "sh", "-c", script);
  }
}
