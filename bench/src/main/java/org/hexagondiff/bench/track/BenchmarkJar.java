package org.hexagondiff.bench.track;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/** The benchmarks of one build. They run through JMH's own command line, which every build has. */
final class BenchmarkJar implements Duel.Side {
  private final Path jar;
  private final Path checkout;
  private final Path report;
  private final List<String> jmhOptions;
  private final Map<String, Setting> settings = new TreeMap<>();

  /**
   * Lists the benchmarks in a jar.
   *
   * @param checkout where they find {@code testdata}
   * @param report a file that JMH may overwrite
   */
  BenchmarkJar(Path jar, Path checkout, Path report, List<String> jmhOptions) throws IOException {
    this.jar = jar.toAbsolutePath();
    this.checkout = checkout;
    this.report = report;
    this.jmhOptions = jmhOptions;
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry list = zip.getEntry(BenchmarkList.BENCHMARK_LIST.substring(1));
      if (list == null) {
        throw new Failure(jar + ": holds no benchmarks");
      }
      for (BenchmarkListEntry entry : BenchmarkList.readBenchmarkList(zip.getInputStream(list))) {
        Setting.of(entry).forEach(setting -> settings.put(setting.name(), setting));
      }
    } catch (ZipException e) {
      throw new Failure(jar + ": not a jar: " + e.getMessage());
    }
  }

  Set<String> names() {
    return settings.keySet();
  }

  /** The time is the fork's median, which one disturbed iteration does not move. */
  @Override
  public Score.Fork fork(String benchmark) throws IOException, InterruptedException {
    Setting setting = requireNonNull(settings.get(benchmark));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", jar.toString(), "org.openjdk.jmh.Main"));
    command.add(Pattern.quote(setting.method()) + "$");
    command.addAll(List.of("-f", "1", "-foe", "true", "-prof", "gc", "-tu", "ns"));
    command.addAll(List.of("-bm", setting.mode().shortLabel()));
    command.addAll(List.of("-rf", "json", "-rff", report.toString()));
    setting.values().forEach((key, value) -> command.addAll(List.of("-p", key + "=" + value)));
    command.addAll(jmhOptions);
    Programs.output(checkout, command.toArray(String[]::new));
    JsonNode result = new ObjectMapper().readTree(report.toFile()).path(0);
    double median = result.at("/primaryMetric/scorePercentiles/50.0").asDouble();
    return new Score.Fork(
        setting.mode() == Mode.Throughput ? 1 / median : median,
        result.path("secondaryMetrics").path(RecordCommand.BYTES).path("score").asDouble(),
        Map.of());
  }
}
