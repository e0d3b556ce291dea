package org.hexagondiff.bench.track;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "compare",
    description = "Compares two recordings or two commits, and exits 1 on a real slowdown.")
final class CompareCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "BEFORE", description = "A JSON file or a commit.")
  private String before;

  @Parameters(index = "1", paramLabel = "AFTER", description = "Another of the same kind.")
  private String after;

  @Option(names = "--only", paramLabel = "REGEX", description = "Compare only matching benchmarks.")
  private Pattern only = Pattern.compile(".*");

  @Option(names = "--forks", paramLabel = "N", description = "JVMs per commit (default: 5).")
  private int forks = 5;

  @Option(
      names = "--threshold",
      paramLabel = "PERCENT",
      description = "Slowdown let pass (default: 5).")
  private double threshold = 5;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!(threshold >= 0)) {
      throw new Failure("--threshold must not be negative");
    }
    if (forks < 2) {
      throw new Failure("--forks must be at least 2");
    }
    boolean files = Files.isRegularFile(Path.of(before)) || Files.isRegularFile(Path.of(after));
    Comparison comparison = files ? new Comparison(read(before), read(after)) : measureCommits();
    return comparison.print(only, threshold / 100, spec.commandLine().getOut()) > 0
        ? BenchMain.SLOWER
        : 0;
  }

  private static Recording read(String file) throws IOException {
    if (!Files.isRegularFile(Path.of(file))) {
      throw new Failure(file + ": no such file; give two files or two commits");
    }
    return Recording.read(Path.of(file));
  }

  private Comparison measureCommits() throws IOException, InterruptedException {
    String beforeHash = Revision.resolve(before);
    String afterHash = Revision.resolve(after);
    Path scratch = Files.createTempDirectory("hexagondiff-bench");
    try {
      spec.commandLine().getErr().println("building " + before + " and " + after);
      return alternate(
          Revision.build(beforeHash, scratch.resolve("before")),
          Revision.build(afterHash, scratch.resolve("after")));
    } finally {
      try (Stream<Path> paths = Files.walk(scratch)) {
        paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  /** The commits take turns, so that a drift in the machine's speed falls on both. */
  private Comparison alternate(Revision first, Revision second)
      throws IOException, InterruptedException {
    Comparison total = round(1, first, second);
    for (int fork = 2; fork <= forks; fork++) {
      Comparison next = round(fork, first, second);
      total = new Comparison(total.before().plus(next.before()), total.after().plus(next.after()));
    }
    return total;
  }

  private Comparison round(int fork, Revision first, Revision second)
      throws IOException, InterruptedException {
    spec.commandLine().getErr().println("fork " + fork + " of " + forks);
    return new Comparison(
        first.recordOneFork(only.pattern()), second.recordOneFork(only.pattern()));
  }
}
