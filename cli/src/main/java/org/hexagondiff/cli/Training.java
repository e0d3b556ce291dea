package org.hexagondiff.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Terminal;

/** The usual commands on one example, from which the launcher has a JVM write its cache. */
final class Training {
  /** Names the example's folder, and so asks for the training. */
  static final String PROPERTY = "hexagondiff.train";

  private Training() {}

  /** Ends well whatever the commands meet, since a cache of less is still a cache. */
  static int run(Path example) throws IOException {
    List<String> files =
        Stream.of("first.onnx", "second.onnx", "box.vnnlib")
            .map(file -> example.resolve(file).toString())
            .toList();
    run("check", files, "--epsilon=0.01");
    run("check", files, "--top-1");
    run("check", files, "--epsilon=0.001", "--json");
    run("bound", files, "--gap=0", "--max-subproblems=100");
    Path folder = Files.createTempDirectory("hexagondiff");
    Path results = folder.resolve("results.csv");
    List<String> questions = List.of(example.resolve("questions.csv").toString());
    run("batch", questions, "--max-subproblems=20", "--out=" + results);
    Files.deleteIfExists(results);
    Files.delete(folder);
    return ExitCode.OK;
  }

  private static void run(String verb, List<String> files, String... flags) {
    String[] args =
        Stream.of(List.of(verb), files, List.of(flags))
            .flatMap(List::stream)
            .toArray(String[]::new);
    Main.run(new Terminal(OutputStream.nullOutputStream(), System.err), args);
  }
}
