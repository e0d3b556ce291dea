package org.hexagondiff.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Terminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is decided before any model is read. */
class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chekc                                                    | is not a command
          check a.onnx                                             | SECOND
          check a b c d --top-1                                    | Unmatched argument
          check a b c --top1                                       | --top-1
          check a b c --epsilon                                    | Missing required parameter
          check a b c --epsilon -1                                 | must not be negative
          check a b c --epsilon 0,05                               | must be a number
          check a b c --epsilon NaN                                | must be a number
          check a b c --epsilon 1e999                              | too large
          check a b c --epsilon 1 --epsilon 2                      | only once
          check a b c --epsilon 1 --top-1                          | not both
          check a b c --epsilon 1 --norm l3                        | one of linf, l2, l1
          check a b c --top-1 --norm l2                            | --norm needs --epsilon
          check a b c --epsilon 1 --confidence 0.9                 | --confidence needs --top-1
          check a b c --top-1 --confidence 90                      | below 1, not 90
          check a b c --top-1 --confidence 0.4                     | at least 0.5
          check a b c --top-1 --threads 0                          | --threads must be a whole
          check a b c --top-1 --threads 99999999999                | threads must be from 1
          check a b c --top-1 --max-subproblems 1.5                | must be a whole number
          check a b c --top-1 --timeout -2                         | must not be negative
          check a b c --top-1 --arithmetic half                    | one of real, float32
          check c.vnnlib a.onnx b.onnx --top-1                     | c.vnnlib: a VNN-LIB file where
          check a.onnx c.vnnlib.gz b.onnx --top-1                  | the order is FIRST.onnx
          check a.onnx b.onnx c.onnx --top-1                       | c.onnx: a model where SPEC
          check a b --top-1                                        | no region
          check a b c --top-1 --around s --radius 1                | not both
          check a b c --top-1 --radius 1                           | --radius needs --around
          check a b --around s --radius 1                          | no property
          check a b --top-1 --around s --radius -1                 | must not be negative
          check a b --top-1 --around s --radius 1 --clip 1         | must be LO,HI
          check a b --top-1 --around s --radius 1 --clip -1,-2     | LO is above HI
          check a b c --top-1 --report absent/report.html          | folder does not exist
          check a b c --top-1 --report .                           | this is a folder
          check a b c --top-1 --rtol 0.1                           | --rtol needs --epsilon
          check a b c --epsilon 1 --rtol 0.1 --norm l2             | takes no --norm
          check a b c --top-1 --scores logits                      | --scores needs --confidence
          check a b c --top-1 --shift 1                            | --shift needs --around
          check a b c --top-1 --ranges r                           | file or --ranges, not both
          check a b --top-1 --around s --scale -1                  | must not be negative
          check a b c --top-1 --fix mask                           | takes NAME=FILE
          check a b c --top-1 --shape x=1by16                      | such as 1x16
          check a b c --top-1 --shape x=1x2 --shape x=1x3          | twice for x
          radius a b --top-1                                       | no samples
          radius a b --around s                                    | no property
          radius a b --around s --top-1 --of shift --shift 1       | leave out --shift
          bound a b c --gap -0.1                                   | must not be negative
          bound a b c --epsilon 1                                  | Unknown option
          inspect                                                  | MODEL
          """)
  void badUsageIsOneLine(String line, String cause) {
    Cli.run(line).isRefused(cause);
  }

  @Test
  void reportNeverOverwritesAnInput(@TempDir Path folder) throws IOException {
    Path model = Files.writeString(folder.resolve("a.onnx"), "precious");
    Cli.run("check", model, "b c --top-1 --report", folder.resolve("./a.onnx"))
        .isRefused("would overwrite an input");
    assertEquals("precious", Files.readString(model));
  }

  @ParameterizedTest
  @EnumSource
  void everyCommandHasHelp(Command verb) {
    Cli.run(verb.word, "--help").exits(0).prints("Usage: hexagondiff " + verb.word);
    Cli.run("--help").exits(0).prints("  " + verb.word + " ");
  }

  @Test
  void noArgumentsIsBadUsage() {
    assertEquals("", Cli.run().exits(2).remarks("Usage:").out());
  }

  @Test
  void versionIsThePoms() throws IOException {
    String version = Cli.run("--version").exits(0).out().strip();
    assertTrue(Files.readString(Path.of("pom.xml")).contains("<version>" + version + "</version>"));
  }

  @Test
  void completionKnowsOptionsAndChoices() {
    Cli.run("completion").exits(0).prints("--max-subproblems", "float32", "complete -F");
  }

  @Test
  void fullDiskIsAnInternalError() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    assertEquals(4, Main.run(new Terminal(full, err), "--version"));
    assertTrue(err.toString(UTF_8).contains("disk is full"));
  }

  @Test
  void failuresKeepTheirKindThroughWrappers() {
    Throwable memory = new CompletionException(new OutOfMemoryError());
    assertEquals(4, ExitCode.of(memory));
    assertTrue(Failures.describe(memory).startsWith("out of memory"));
    Throwable missing = new UncheckedIOException(new NoSuchFileException("a.npy"));
    assertEquals(2, ExitCode.of(missing));
    assertEquals("a.npy: no such file or folder", Failures.describe(missing));
    Throwable crash = new IllegalArgumentException("two\nlines");
    assertEquals(4, ExitCode.of(crash));
    assertEquals(
        "internal error: java.lang.IllegalArgumentException: two lines", Failures.describe(crash));
  }
}
