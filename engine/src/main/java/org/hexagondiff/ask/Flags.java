package org.hexagondiff.ask;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.report.Numbers;
import org.hexagondiff.report.Words;

/**
 * A request's values as they were typed, under the command line's names such as {@code --epsilon}
 * and {@code SPEC}. A value that is malformed is an {@link InvalidInputException} when it is read.
 */
public class Flags {
  private final Map<String, List<String>> texts = new LinkedHashMap<>();

  /** Adds a value; that of a switch is not read. */
  public final Flags add(String name, String text) {
    List<String> values = texts.get(name);
    if (values == null) {
      values = new ArrayList<>();
      texts.put(name, values);
    }
    values.add(text);
    return this;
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

  /** Refuses a flag that was given without the one that it modifies. */
  public final void requireWith(String name, String needed) {
    if (has(name) && !has(needed)) {
      throw new InvalidInputException(name + " needs " + needed);
    }
  }
}
