package org.hexagondiff.app.ask;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.Region;
import org.hexagondiff.Samples;

/** Flags that may stand for models, arrays and a query in memory, rather than for files. */
final class MemoryFlags extends Flags {
  /** The key of a flag's only array. Others go by an input's name, or as low and high. */
  private static final String ONLY = "";

  private final Map<String, byte[]> models = new HashMap<>();
  private final Map<String, Map<String, double[]>> values = new HashMap<>();
  private final Map<String, Map<String, List<Integer>>> shapes = new HashMap<>();

  void attach(String name, byte[] model) {
    models.put(name, model);
  }

  void attach(String name, String key, double[] array, List<Integer> shape) {
    values.computeIfAbsent(name, absent -> new LinkedHashMap<>()).put(key, array);
    shapes.computeIfAbsent(name, absent -> new LinkedHashMap<>()).put(key, shape);
  }

  @Override
  Network network(String name, LoadOptions options) {
    byte[] model = models.get(name);
    return model == null
        ? super.network(name, options)
        : named(name, () -> Network.load(model, options));
  }

  @Override
  Samples samples(String name, Network network, RequestListener listener) {
    return values.containsKey(name)
        ? noted(named(name, () -> held(name, network)), listener)
        : super.samples(name, network, listener);
  }

  @Override
  double[] radii(String name, Network network) {
    return values.containsKey(name)
        ? named(name, () -> held(name, network).asRadii())
        : super.radii(name, network);
  }

  @Override
  Region ranges(Network network) {
    String name = "--ranges";
    return values.containsKey(name)
        ? named(name, () -> Region.box(corner("low", network), corner("high", network)))
        : super.ranges(network);
  }

  @Override
  double[] fixed(String input, String file) {
    double[] held = values.getOrDefault("--fix", Map.of()).get(input);
    return held == null ? super.fixed(input, file) : held;
  }

  private double[] corner(String key, Network network) {
    Samples corner = array("--ranges", key, network);
    if (corner.count() != 1) {
      throw new InvalidInputException(key + " holds " + corner.count() + " inputs, not one");
    }
    return corner.get(0);
  }

  private Samples held(String name, Network network) {
    Map<String, double[]> arrays = Objects.requireNonNull(values.get(name));
    return arrays.containsKey(ONLY)
        ? array(name, ONLY, network)
        : Samples.of(arrays, Objects.requireNonNull(shapes.get(name)), network);
  }

  private Samples array(String name, String key, Network network) {
    return Samples.of(get(values, name, key), get(shapes, name, key), network);
  }

  private static <T> T get(Map<String, Map<String, T>> held, String name, String key) {
    return Objects.requireNonNull(held.getOrDefault(name, Map.of()).get(key));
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
