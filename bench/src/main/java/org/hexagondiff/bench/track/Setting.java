package org.hexagondiff.bench.track;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.hexagondiff.bench.Checkout;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/** A benchmark method, with one value for each of its parameters. */
record Setting(String method, Mode mode, Map<String, String> values) {
  /** Every combination of the values that a benchmark declares. */
  static List<Setting> of(BenchmarkListEntry entry) {
    Stream<Setting> all = Stream.of(new Setting(entry.getUsername(), entry.getMode(), Map.of()));
    for (Map.Entry<String, String[]> parameter : entry.getParams().orElse(Map.of()).entrySet()) {
      all =
          all.flatMap(
              some ->
                  Stream.of(parameter.getValue())
                      .map(value -> some.with(parameter.getKey(), value)));
    }
    return all.toList();
  }

  private Setting with(String key, String value) {
    Map<String, String> more = new TreeMap<>(values);
    more.put(key, value);
    return new Setting(method, mode, more);
  }

  /** The name in recordings and tables. */
  String name() {
    StringBuilder name =
        new StringBuilder(method.replace(Checkout.class.getPackageName() + ".", ""));
    values.forEach((key, value) -> name.append(' ').append(key).append('=').append(value));
    if (mode != Mode.AverageTime) {
      name.append(" mode=").append(mode.shortLabel());
    }
    return name.toString();
  }
}
