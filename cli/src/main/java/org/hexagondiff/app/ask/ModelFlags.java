package org.hexagondiff.app.ask;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hexagondiff.Cancellation;
import org.hexagondiff.InferenceRuntime;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Numbers;
import org.jspecify.annotations.Nullable;

/** Loads and matches the models as the flags say. */
public final class ModelFlags {
  /** Reading may pass the time limit by this, since a model that is read gives some answer. */
  private static final double GRACE_SECONDS = 3;

  private ModelFlags() {}

  /** Loads {@code FIRST} and {@code SECOND}, unless the call is stopped first. */
  public static Models prepare(Flags flags, Cancellation cancellation) {
    return prepare(flags, flags.sampleShapes(), cancellation);
  }

  /** The same for samples that other flags name. */
  static Models prepare(
      Flags flags, Map<String, List<Integer>> sampleShapes, Cancellation cancellation) {
    long started = System.nanoTime();
    double seconds = readingSeconds(flags, sampleShapes);
    Options limits = Options.defaults().withCancellation(cancellation);
    LoadOptions options = options(flags).withSampleShapes(sampleShapes).forPair();
    Network first =
        flags.network("FIRST", options.withLimits(limits.withTimeout(Numbers.duration(seconds))));
    double left = Math.max(0, seconds - (System.nanoTime() - started) / 1e9);
    options = options.withLimits(limits.withTimeout(Numbers.duration(left)));
    return match(
        flags.text("FIRST").orElseThrow(),
        first,
        flags.text("SECOND").orElseThrow(),
        onOwnRuntime(flags, flags.network("SECOND", forSecond(flags, options.withSizesOf(first)))));
  }

  /** Each sample has the whole time limit, and an array's first axis may count samples. */
  private static double readingSeconds(Flags flags, Map<String, List<Integer>> sampleShapes) {
    Optional<Duration> timeout = SearchFlags.timeout(flags);
    if (timeout.isEmpty() || (flags.has("--around") && sampleShapes.isEmpty())) {
      return Integer.MAX_VALUE;
    }
    int samples = 1;
    for (List<Integer> shape : sampleShapes.values()) {
      samples = Math.max(samples, shape.isEmpty() ? 1 : shape.get(0));
    }
    return GRACE_SECONDS + timeout.get().toNanos() / 1e9 * samples;
  }

  /** Loads a model of a pair. */
  public static Network load(Flags flags, Path file) {
    return Network.load(file, options(flags).forPair());
  }

  /** Loads the second model of a pair, whose output may have another name, after the first. */
  public static Network loadSecond(Flags flags, Path file, @Nullable Network first) {
    LoadOptions options = options(flags).forPair();
    return onOwnRuntime(
        flags,
        Network.load(file, forSecond(flags, first == null ? options : options.withSizesOf(first))));
  }

  private static LoadOptions forSecond(Flags flags, LoadOptions options) {
    Optional<String> output = flags.text("--second-output");
    LoadOptions own = output.isPresent() ? options.withOutput(output.get()) : options;
    return withRuntime(flags, "--second-runtime", own);
  }

  private static LoadOptions withRuntime(Flags flags, String flag, LoadOptions options) {
    return flags.has(flag) ? options.withRuntime(runtime(flags, flag)) : options;
  }

  private static InferenceRuntime runtime(Flags flags, String flag) {
    return flags.choice(flag, InferenceRuntime.values(), InferenceRuntime.STANDARD);
  }

  /** A pair would leave a runtime of another format to its first model. */
  private static Network onOwnRuntime(Flags flags, Network second) {
    if (flags.has("--second-runtime")) {
      InferenceRuntime named = runtime(flags, "--second-runtime");
      if (!second.runtimes().contains(named)) {
        throw new InvalidInputException(
            "the runtime "
                + named
                + " does not run the second model, which has "
                + second.runtimes());
      }
    }
    return second;
  }

  /**
   * Reads {@code --runtime}, {@code --output}, {@code --shape}, and {@code --fix} with its files.
   */
  public static LoadOptions options(Flags flags) {
    LoadOptions options = LoadOptions.defaults().withSampleShapes(flags.sampleShapes());
    for (Map.Entry<String, String> shape : byInput(flags, "--shape", "1x16").entrySet()) {
      options = options.withShape(shape.getKey(), shape(shape.getValue()));
    }
    for (Map.Entry<String, String> fix : byInput(flags, "--fix", "FILE").entrySet()) {
      options = flags.withFixed(options, fix.getKey(), fix.getValue());
    }
    options = withRuntime(flags, "--runtime", options);
    if (flags.has("--vary")) {
      options = options.withVaried(flags.text("--vary").orElseThrow());
    }
    Optional<String> output = flags.text("--output");
    return output.isPresent() ? options.withOutput(output.get()) : options;
  }

  /** Splits each of a flag's values into an input's name and the rest. */
  public static Map<String, String> byInput(Flags flags, String flag, String example) {
    Map<String, String> byInput = new LinkedHashMap<>();
    for (String text : flags.texts(flag)) {
      String[] parts = text.split("=", 2);
      if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
        throw new InvalidInputException(flag + " takes NAME=" + example + ", not '" + text + "'");
      }
      if (byInput.put(parts[0], parts[1]) != null) {
        throw new InvalidInputException(flag + " is given twice for " + parts[0]);
      }
    }
    return byInput;
  }

  private static List<Integer> shape(String text) {
    if (!text.matches("\\d{1,9}([x,]\\d{1,9})*")) {
      throw new InvalidInputException("--shape takes sizes such as 1x16, not '" + text + "'");
    }
    List<Integer> shape = new ArrayList<>();
    for (String size : text.split("[x,]", -1)) {
      shape.add(Integer.valueOf(size));
    }
    return shape;
  }

  /** Pairs two networks that fit. They are matched within the first call's time limit. */
  public static Models match(String firstName, Network first, String secondName, Network second) {
    return new Models(firstName, first, secondName, second, NetworkPair.prepare(first, second));
  }
}
