package org.hexagondiff.bench.track;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hexagondiff.bench.Checkout;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "compare",
    description = "Compares two recordings or two builds, and exits 1 on a real slowdown.")
final class CompareCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "BEFORE",
      description = "A JSON file; or a commit, or a built hexagondiff-bench.jar.")
  private String before;

  @Parameters(index = "1", paramLabel = "AFTER", description = "Another of the same kind.")
  private String after;

  @Option(names = "--only", paramLabel = "REGEX", description = "Compare only matching benchmarks.")
  private Pattern only = Pattern.compile(".*");

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "Pairs of JVMs that every benchmark gets (default: 5).")
  private int forks = 5;

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description = "Time for more pairs of the undecided ones (default: 900).")
  private double budget = 900;

  @Option(
      names = "--iteration",
      paramLabel = "MILLISECONDS",
      description = "Length of an iteration (default: each benchmark's own).")
  private @Nullable Integer iteration;

  @Option(
      names = "--threshold",
      paramLabel = "PERCENT",
      description = "Slowdown let pass (default: 5).")
  private double threshold = 5;

  @Option(names = "--fail-undecided", description = "Exit 3 if a benchmark stays undecided.")
  private boolean failUndecided;

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(threshold >= 0, "--threshold must not be negative");
    require(budget >= 0, "--budget must not be negative");
    require(forks >= 2, "--forks must be at least 2");
    require(iteration == null || iteration > 0, "--iteration must be positive");
    Comparison comparison =
        isRecording(before) || isRecording(after)
            ? Comparison.of(read(before), read(after), only)
            : measure();
    double share = threshold / 100;
    comparison.print(share, spec.commandLine().getOut());
    if (comparison.count(Finding.SLOWER, share) > 0) {
      return BenchMain.SLOWER;
    }
    return failUndecided && comparison.count(Finding.UNDECIDED, share) > 0
        ? BenchMain.UNDECIDED
        : 0;
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new Failure(complaint);
    }
  }

  private static boolean isJar(String side) {
    return side.endsWith(".jar") && Files.isRegularFile(Path.of(side));
  }

  private static boolean isRecording(String side) {
    return Files.isRegularFile(Path.of(side)) && !isJar(side);
  }

  private static Recording read(String file) throws IOException {
    require(!isJar(file), file + ": a build cannot be compared with a recording");
    require(isRecording(file), file + ": no such file; give two files or two commits");
    return Recording.read(Path.of(file));
  }

  private Comparison measure() throws IOException, InterruptedException {
    String first = isJar(before) ? before : Revision.resolve(before);
    String second = isJar(after) ? after : Revision.resolve(after);
    Path scratch = Files.createTempDirectory("hexagondiff-bench");
    try {
      BenchmarkJar earlier = build(first, scratch.resolve("before"));
      BenchmarkJar later = build(second, scratch.resolve("after"));
      List<String> notes = new ArrayList<>();
      List<Duel> duels =
          Comparison.common(earlier.names(), later.names(), only, notes).stream()
              .map(name -> new Duel(name, announced(earlier), later))
              .toList();
      List<Change> changes = Duel.decide(duels, forks, threshold / 100, budget, System::nanoTime);
      String machine = " (" + Machine.current() + ")";
      return new Comparison(first + machine, second + machine, changes, notes);
    } finally {
      try (Stream<Path> paths = Files.walk(scratch)) {
        paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  private BenchmarkJar build(String side, Path clone) throws IOException, InterruptedException {
    Path report = clone.resolveSibling("fork.json");
    List<String> options =
        iteration == null ? List.of() : List.of("-w", iteration + "ms", "-r", iteration + "ms");
    if (isJar(side)) {
      return new BenchmarkJar(Path.of(side), Checkout.root(), report, options);
    }
    spec.commandLine().getErr().println("building " + side);
    return new BenchmarkJar(Revision.build(side, clone), clone, report, options);
  }

  private Duel.Side announced(Duel.Side side) {
    return benchmark -> {
      spec.commandLine().getErr().println("measuring " + benchmark);
      return side.fork(benchmark);
    };
  }
}
