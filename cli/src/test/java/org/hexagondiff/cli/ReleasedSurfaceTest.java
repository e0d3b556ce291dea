package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.models;
import static org.hexagondiff.cli.Cli.onBox;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.CommandSpec;

/** What version 0.1.0 offered, as recorded in {@code released}, is still there. */
class ReleasedSurfaceTest {
  private static final String PAIR = "mlp_relu_fp16w";

  /** Each line is a class that its docs show, a tab, and its declaration or a shown member's. */
  @Test
  void publicSignaturesRemain() throws Exception {
    List<String> lost = new ArrayList<>();
    for (String[] line : recorded("signatures.tsv")) {
      if (!signatures(Class.forName(line[0])).contains(line[1])) {
        lost.add(line[1]);
      }
    }
    assertEquals(List.of(), lost);
  }

  /** Each line is a command, and a tab, and its flags. */
  @Test
  void flagsRemain() throws IOException {
    for (String[] line : recorded("flags.tsv")) {
      CommandSpec command = Command.tree().subcommands().get(line[0]).getCommandSpec();
      Set<String> lost = new TreeSet<>(List.of(line[1].split(" ", -1)));
      lost.removeAll(command.optionsMap().keySet());
      assertEquals(Set.of(), lost, line[0]);
    }
  }

  /** Each line is a command line, and a tab, and the path of every key in its output. */
  @Test
  void jsonKeysRemain() throws IOException {
    for (String[] line : recorded("json-keys.tsv")) {
      String[] words = line[0].split(" ", 2);
      Object files =
          words[1].contains("--radius")
              ? List.of(models(PAIR), "--around", Cli.TESTDATA.resolve("samples.csv"))
              : onBox(PAIR);
      Set<String> lost = new TreeSet<>(List.of(line[1].split(" ", -1)));
      removeKeys("", Cli.run(words[0], files, words[1], "--json").json(), lost);
      assertEquals(Set.of(), lost, line[0]);
    }
  }

  private static void removeKeys(String path, Cli.Node node, Set<String> keys) {
    keys.remove(path);
    node.fields().forEach((key, value) -> removeKeys(path + "/" + key, value, keys));
    node.items().forEach(item -> removeKeys(path, item, keys));
  }

  private static Set<String> signatures(Class<?> type) {
    Stream<String> members =
        Stream.concat(Arrays.stream(type.getConstructors()), Arrays.stream(type.getMethods()))
            .map(Executable::toGenericString);
    Stream<String> fields = Arrays.stream(type.getFields()).map(Field::toGenericString);
    return Stream.of(Stream.of(type.toGenericString()), members, fields)
        .flatMap(lines -> lines)
        .map(
            line ->
                line.replace("org.hexagondiff.", "")
                    .replaceAll("\\b(final|sealed|synchronized) ", ""))
        .collect(Collectors.toSet());
  }

  private static List<String[]> recorded(String name) throws IOException {
    Path file = Path.of("src", "test", "released", name);
    return Files.readAllLines(file).stream().map(line -> line.split("\t", 2)).toList();
  }
}
