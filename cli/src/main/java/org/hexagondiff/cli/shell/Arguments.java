package org.hexagondiff.cli.shell;

import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.report.Numbers;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/**
 * Declares and reads arguments through picocli's programmatic API, which starts faster than its
 * annotations. An option that a command does not declare reads as absent.
 */
public final class Arguments {
  private final ParseResult parsed;

  public Arguments(ParseResult parsed) {
    this.parsed = parsed;
  }

  /** Declares an option without a value. */
  public static void addFlag(CommandSpec spec, String name, String help) {
    spec.addOption(OptionSpec.builder(name).arity("0").description(help).build());
  }

  /** Declares an option with one value. */
  public static void addValue(CommandSpec spec, String name, String label, String help) {
    spec.addOption(option(name, label, help).build());
  }

  /** Declares an option that may be given several times; read it with {@link #texts}. */
  public static void addValues(CommandSpec spec, String name, String label, String help) {
    spec.addOption(option(name, label, help).type(String[].class).build());
  }

  /** Declares an option whose value is a file or folder. */
  public static void addPath(CommandSpec spec, String name, String label, String help) {
    spec.addOption(option(name, label, help).type(File.class).build());
  }

  /** Declares an option whose value is one of some constants, in lower case. */
  public static void addChoice(CommandSpec spec, String name, Enum<?>[] choices, String help) {
    List<String> words = words(choices);
    spec.addOption(option(name, String.join("|", words), help).completionCandidates(words).build());
  }

  /** Declares the next positional parameter, a file. */
  public static void addFile(CommandSpec spec, String label, boolean required, String help) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index(Integer.toString(spec.positionalParameters().size()))
            .arity(required ? "1" : "0..1")
            .required(required)
            .paramLabel(label)
            .type(File.class)
            .description(help)
            .build());
  }

  /** Returns whether the option was given. */
  public boolean has(String name) {
    return parsed.hasMatchedOption(name);
  }

  /** Returns whether the positional parameter was given. */
  public boolean hasFile(int index) {
    return parsed.hasMatchedPositional(index);
  }

  /** Returns a positional parameter that was given. */
  public Path file(int index) {
    return Path.of(parsed.matchedPositional(index).stringValues().get(0));
  }

  /** Returns every value of a positional parameter that takes several. */
  public List<Path> files(int index) {
    return parsed.matchedPositional(index).stringValues().stream().map(Path::of).toList();
  }

  /** Returns every value of an option, as typed. */
  public List<String> texts(String name) {
    return has(name) ? parsed.matchedOption(name).stringValues() : List.of();
  }

  /** Returns an option's value, as typed. */
  public Optional<String> text(String name) {
    return has(name) ? Optional.of(texts(name).get(0)) : Optional.empty();
  }

  /** Returns an option's value as a path. */
  public Optional<Path> path(String name) {
    return has(name) ? Optional.of(Path.of(texts(name).get(0))) : Optional.empty();
  }

  /** Returns an option's value as a number that is not negative. */
  public Optional<BigDecimal> nonNegative(String name) {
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

  /** Returns an option's value as a whole number of at least 1. */
  public long count(String name, long absent) {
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

  /** Returns the constant that an option names, in either case. */
  public <E extends Enum<E>> E choice(String name, E[] choices, E absent) {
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
        name + " must be one of " + String.join(", ", words(choices)) + ", not '" + text + "'");
  }

  /** Refuses an option that was given without the one that it modifies. */
  public void requireWith(String name, String needed) {
    if (has(name) && !has(needed)) {
      throw new InvalidInputException(name + " needs " + needed);
    }
  }

  /** Returns a constant as the command line spells it, such as {@code subproblem-limit}. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static List<String> words(Enum<?>[] choices) {
    List<String> words = new ArrayList<>();
    for (Enum<?> choice : choices) {
      words.add(word(choice));
    }
    return words;
  }

  private static OptionSpec.Builder option(String name, String label, String help) {
    return OptionSpec.builder(name).type(String.class).paramLabel(label).description(help);
  }
}
