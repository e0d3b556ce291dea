package org.hexagondiff.cli.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.hexagondiff.app.batch.results.SavedResults;
import org.hexagondiff.cli.Main;
import org.hexagondiff.cli.shell.Terminal;

/** A command line that was run in this process. */
record Invocation(int code, String out, String err) {
  static Invocation of(Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] words = Arrays.stream(args).map(String::valueOf).toArray(String[]::new);
    int code = Main.run(new Terminal(out, err), words);
    return new Invocation(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a batch on one thread, and checks its exit code. */
  static Invocation batch(Path list, Path out, int code, Object... options) {
    Stream<Object> common = Stream.of("batch", list, "--out", out, "--threads", 1);
    Invocation run = of(Stream.concat(common, Arrays.stream(options)).toArray());
    assertEquals(code, run.code(), run.out() + run.err());
    return run;
  }

  static List<String> column(Path results, String name) {
    return SavedResults.read(results).rows().stream().map(row -> row.cell(name)).toList();
  }
}
