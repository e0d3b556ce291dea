package org.hexagondiff.bench.track;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.hexagondiff.bench.Checkout;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "record", description = "Runs the benchmarks and writes their results as JSON.")
final class RecordCommand implements Callable<Integer> {
  static final String BYTES = "gc.alloc.rate.norm";

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The file to write.")
  private Path out;

  @Option(names = "--only", paramLabel = "REGEX", description = "Run only matching benchmarks.")
  private String only = ".";

  @Option(names = "--forks", paramLabel = "N", description = "JVMs per benchmark (default: 5).")
  private @Nullable Integer forks;

  @Option(names = "--param", paramLabel = "NAME=A,B", description = "Set a benchmark parameter.")
  private Map<String, String> parameters = new LinkedHashMap<>();

  @Option(names = "--once", description = "Run each briefly and cold, to see that it works.")
  private boolean once;

  @Override
  public Integer call() throws IOException, InterruptedException, RunnerException {
    if (forks != null && forks < 1) {
      throw new Failure("--forks must be at least 1");
    }
    Path folder = out.toAbsolutePath().resolveSibling("");
    if (Files.isDirectory(out) || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new Failure(out + ": cannot be written");
    }
    String commit = commit();
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    List<Score> scores = run().stream().map(RecordCommand::score).toList();
    new Recording(Recording.VERSION, commit, time, Machine.current(), scores).write(out);
    System.out.println();
    for (Score score : scores) {
      System.out.println(Table.row(score));
    }
    return 0;
  }

  private Collection<RunResult> run() throws RunnerException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(only)
            .addProfiler(GCProfiler.class)
            .timeUnit(TimeUnit.NANOSECONDS)
            .shouldFailOnError(true);
    parameters.forEach((name, values) -> options.param(name, values.split(",", -1)));
    if (once) {
      options.forks(1).warmupIterations(0).measurementIterations(1);
      options.measurementTime(TimeValue.milliseconds(10));
    }
    if (forks != null) {
      options.forks(forks);
    }
    try {
      return new Runner(options.build()).run();
    } catch (NoBenchmarksException e) {
      throw new Failure("no benchmark matches " + only);
    }
  }

  private static String commit() throws IOException, InterruptedException {
    Path root = Checkout.root();
    if (!Files.exists(root.resolve(".git"))) {
      return "unknown";
    }
    return Programs.output(
        root, "git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*");
  }

  private static Score score(RunResult result) {
    BenchmarkParams params = result.getParams();
    Map<String, String> values = new TreeMap<>();
    params.getParamsKeys().forEach(key -> values.put(key, params.getParam(key)));
    List<Score.Fork> forks = new ArrayList<>();
    for (BenchmarkResult fork : result.getBenchmarkResults()) {
      double primary = fork.getPrimaryResult().getScore();
      Map<String, Double> others = new TreeMap<>();
      fork.getSecondaryResults().forEach((key, other) -> others.put(key, other.getScore()));
      // JMH leaves the figure out when nothing at all was allocated.
      double bytes = others.getOrDefault(BYTES, 0.0);
      others.keySet().removeIf(key -> key.startsWith("gc."));
      double nanoseconds = params.getMode() == Mode.Throughput ? 1 / primary : primary;
      forks.add(new Score.Fork(nanoseconds, bytes, others));
    }
    return new Score(new Setting(params.getBenchmark(), params.getMode(), values).name(), forks);
  }
}
