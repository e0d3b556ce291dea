package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.ModelSource;
import org.hexagondiff.Network;
import org.hexagondiff.Region;
import org.hexagondiff.Samples;
import org.hexagondiff.Specification;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;
import org.jspecify.annotations.Nullable;

/**
 * A request's values as they were typed, under the command line's names such as {@code --epsilon}
 * and {@code SPEC}. A value that is malformed is an {@link InvalidInputException} when it is read.
 */
public class Flags {
  private final Map<String, List<String>> texts = new LinkedHashMap<>();

  private @Nullable Specification specification;

  /** Adds a value; that of a switch is empty. */
  public final Flags add(String name, String text) {
    List<String> values = texts.get(name);
    if (values == null) {
      values = new ArrayList<>();
      texts.put(name, values);
    }
    values.add(text);
    return this;
  }

  /** Lets {@code SPEC} stand for a query that is already read. */
  public final void attach(Specification specification) {
    this.specification = specification;
  }

  /** Replaces a flag's values. */
  public final void set(String name, String text) {
    texts.put(name, List.of(text));
  }

  final void remove(String... names) {
    for (String name : names) {
      texts.remove(name);
    }
  }

  /** Returns a copy of the texts, less some flags. */
  public final Flags without(String... names) {
    Flags copy = new Flags();
    copy.texts.putAll(texts);
    copy.remove(names);
    return copy;
  }

  /** Returns the flags that were given, in order. */
  final Set<String> names() {
    return texts.keySet();
  }

  /** Returns whether the flag was given. */
  public final boolean has(String name) {
    return texts.containsKey(name);
  }

  /** Returns every value of a flag. */
  public final List<String> texts(String name) {
    return texts.getOrDefault(name, List.of());
  }

  /** Returns a flag's value. */
  public final Optional<String> text(String name) {
    return has(name) ? Optional.of(texts(name).get(0)) : Optional.empty();
  }

  /** Returns a flag's value as a path. */
  public final Optional<Path> path(String name) {
    return has(name) ? Optional.of(Path.of(texts(name).get(0))) : Optional.empty();
  }

  /** Returns a flag's value as a number that is not negative. */
  public final Optional<BigDecimal> nonNegative(String name) {
    if (!has(name)) {
      return Optional.empty();
    }
    String text = texts(name).get(0);
    BigDecimal value = Numbers.parse(name, text);
    if (value.signum() < 0) {
      throw new InvalidInputException(name + " must not be negative, but is " + text);
    }
    return Optional.of(value);
  }

  /** Returns a flag's value as a whole number of at least 1. */
  public final long count(String name, long absent) {
    if (!has(name)) {
      return absent;
    }
    String text = texts(name).get(0);
    String problem = name + " must be a whole number of at least 1, not '" + text + "'";
    try {
      long value = Long.parseLong(text);
      if (value < 1) {
        throw new InvalidInputException(problem);
      }
      return value;
    } catch (NumberFormatException e) {
      throw new InvalidInputException(problem, e);
    }
  }

  /** Returns the constant that a flag names, in either case. */
  public final <E extends Enum<E>> E choice(String name, E[] choices, E absent) {
    if (!has(name)) {
      return absent;
    }
    String text = texts(name).get(0);
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    throw new InvalidInputException(
        name + " must be one of " + String.join(", ", Words.of(choices)) + ", not '" + text + "'");
  }

  // What a flag stands for is read from the file that it names, unless a subclass holds it.

  Network network(String name, LoadOptions options) {
    return Network.load(path(name).orElseThrow(), options);
  }

  ModelSource source(String name) {
    return ModelSource.of(path(name).orElseThrow());
  }

  final Specification specification() {
    return specification == null ? Specification.read(path("SPEC").orElseThrow()) : specification;
  }

  Samples samples(String name, Network network, RequestListener listener) {
    Path file = path(name).orElseThrow();
    return noted(
        name.equals("--radii") ? Samples.readRadii(file, network) : Samples.read(file, network),
        listener);
  }

  /** Returns the shapes of the arrays in {@code --around}, which size dynamic axes. */
  public Map<String, List<Integer>> sampleShapes() {
    return has("--around") ? Samples.shapes(path("--around").orElseThrow()) : Map.of();
  }

  Region ranges(Network network) {
    return Samples.readRanges(path("--ranges").orElseThrow(), network);
  }

  LoadOptions withFixed(LoadOptions options, String input, String file) {
    return options.withFixed(input, Path.of(file));
  }

  static Samples noted(Samples samples, RequestListener listener) {
    for (String note : samples.notes()) {
      listener.note(note);
    }
    return samples;
  }

  /** Refuses a flag that was given without the one that it modifies. */
  public final void requireWith(String name, String needed) {
    if (has(name) && !has(needed)) {
      throw new InvalidInputException(name + " needs " + needed);
    }
  }
}
