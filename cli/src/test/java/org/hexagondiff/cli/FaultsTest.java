package org.hexagondiff.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each folder of {@code testdata/faults}, whose {@code case.json} has the right exit codes.
 */
@Timeout(120)
class FaultsTest {
  private static final Path FAULTS = Cli.TESTDATA.resolve("faults");

  static List<String> faults() throws IOException {
    try (Stream<Path> folders = Files.list(FAULTS)) {
      return folders.map(folder -> folder.getFileName().toString()).sorted().toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void givesTheRightExitCode(String fault) throws IOException {
    Path folder = FAULTS.resolve(fault);
    Cli.Node expected = Cli.parse(Files.readString(folder.resolve("case.json")));
    List<Object> words = new ArrayList<>();
    for (String word : expected.text("command").split(" ", -1)) {
      // A file may also follow a name, as in --fix NAME=FILE.
      String name = word.substring(0, word.indexOf('=') + 1);
      Path file = folder.resolve(word.substring(name.length()));
      words.add(Files.exists(file) ? name + file : word);
    }
    Cli cli = Cli.run(words);
    assertTrue(
        Arrays.stream(expected.numbers("exits")).anyMatch(code -> code == cli.code()),
        fault + " exits with " + cli.code() + ": " + cli.out() + cli.err() + expected.text("why"));
  }
}
