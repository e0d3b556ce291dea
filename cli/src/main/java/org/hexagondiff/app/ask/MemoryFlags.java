package org.hexagondiff.app.ask;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.ModelSource;
import org.hexagondiff.Network;
import org.hexagondiff.Region;
import org.hexagondiff.Samples;

/** Flags that may stand for models, arrays and a query in memory, rather than for files. */
final class MemoryFlags extends Flags {
  /** The key of a flag's only array. Others go by an input's name, or as low and high. */
  private static final String ONLY = "";

  /** If there are labels, they name the values of each row. */
  @SuppressWarnings("ArrayRecordComponent")
  record Array(double[] values, List<Integer> shape, List<String> labels) {}

  private final Map<String, byte[]> models = new HashMap<>();
  private final Map<String, Map<String, Array>> arrays = new HashMap<>();

  void attach(String name, byte[] model) {
    models.put(name, model);
  }

  void attach(String name, String key, Array array) {
    arrays.computeIfAbsent(name, absent -> new LinkedHashMap<>()).put(key, array);
  }

  @Override
  Network network(String name, LoadOptions options) {
    byte[] model = models.get(name);
    return model == null
        ? super.network(name, options)
        : named(name, () -> Network.load(model, options));
  }

  @Override
  ModelSource source(String name) {
    byte[] model = models.get(name);
    return model == null ? super.source(name) : ModelSource.of(text(name).orElseThrow(), model);
  }

  @Override
  Samples samples(String name, Network network, RequestListener listener) {
    return arrays.containsKey(name)
        ? noted(named(name, () -> held(name, network)), listener)
        : super.samples(name, network, listener);
  }

  @Override
  public Map<String, List<Integer>> sampleShapes() {
    Map<String, Array> held = arrays.get("--around");
    if (held == null) {
      return super.sampleShapes();
    }
    Map<String, List<Integer>> shapes = new HashMap<>();
    for (Map.Entry<String, Array> array : held.entrySet()) {
      // A table sizes nothing, as in a CSV file: it may have columns that are left out.
      if (array.getValue().labels.isEmpty()) {
        shapes.put(array.getKey(), array.getValue().shape);
      }
    }
    return shapes;
  }

  @Override
  Region ranges(Network network) {
    String name = "--ranges";
    return arrays.containsKey(name)
        ? named(name, () -> Region.box(corner("low", network), corner("high", network)))
        : super.ranges(network);
  }

  @Override
  LoadOptions withFixed(LoadOptions options, String input, String file) {
    Array held = arrays.getOrDefault("--fix", Map.of()).get(input);
    return held == null
        ? super.withFixed(options, input, file)
        : options.withFixed(input, held.values, held.shape);
  }

  private double[] corner(String key, Network network) {
    Samples corner = array("--ranges", key, network);
    if (corner.count() != 1) {
      throw new InvalidInputException(key + " holds " + corner.count() + " inputs, not one");
    }
    return corner.get(0);
  }

  private Samples held(String name, Network network) {
    Map<String, Array> held = arrays.getOrDefault(name, Map.of());
    if (held.containsKey(ONLY)) {
      return array(name, ONLY, network);
    }
    Map<String, double[]> values = new LinkedHashMap<>();
    Map<String, List<Integer>> shapes = new HashMap<>();
    for (Map.Entry<String, Array> array : held.entrySet()) {
      values.put(array.getKey(), array.getValue().values);
      shapes.put(array.getKey(), array.getValue().shape);
    }
    return Samples.of(values, shapes, network);
  }

  private Samples array(String name, String key, Network network) {
    Array array = Objects.requireNonNull(arrays.getOrDefault(name, Map.of()).get(key));
    return Samples.of(array.values, array.shape, array.labels, network);
  }

  /** A refusal begins with what stands in place of the file's name. */
  private <T> T named(String name, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (InvalidInputException e) {
      throw new InvalidInputException(text(name).orElseThrow() + ": " + e.getMessage(), e);
    }
  }
}
