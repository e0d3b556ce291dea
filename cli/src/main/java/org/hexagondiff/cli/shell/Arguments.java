package org.hexagondiff.cli.shell;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.Option;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/**
 * Declares and reads arguments through picocli's programmatic API, which starts faster than its
 * annotations. An option that a command does not declare reads as absent.
 */
public final class Arguments extends Flags {
  private final ParseResult parsed;

  /** Takes each option under its long name, and each positional parameter under its label. */
  public Arguments(ParseResult parsed) {
    this.parsed = parsed;
    for (PositionalParamSpec positional : parsed.matchedPositionalsSet()) {
      addAll(positional.paramLabel(), positional.stringValues());
    }
    for (OptionSpec option : parsed.matchedOptionsSet()) {
      addAll(option.longestName(), option.arity().max() == 0 ? List.of("") : option.stringValues());
    }
  }

  private void addAll(String name, List<String> texts) {
    for (String text : texts) {
      add(name, text);
    }
  }

  /** Declares an option of the table. */
  public static void add(CommandSpec spec, Option option) {
    String help =
        option.usual.isEmpty() ? option.help : option.help + " Default: " + option.usual + ".";
    if (!option.flag.startsWith("-")) {
      addFile(spec, option.flag, option.kind == Option.Kind.MODEL, help);
      return;
    }
    OptionSpec.Builder valued = option(option.flag, option.label, help);
    spec.addOption(
        switch (option.kind) {
          case SWITCH -> OptionSpec.builder(option.flag).arity("0").description(help).build();
          case MODEL, FILE -> valued.type(File.class).build();
          case WORD -> valued.completionCandidates(List.of(option.label.split("\\|", -1))).build();
          case NAMED_FILES, NAMED_VALUES -> valued.type(String[].class).build();
          case NUMBER, NAME, LIMITS -> valued.build();
        });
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

  /** Declares the last positional parameter, one or more files. */
  public static void addFiles(CommandSpec spec, String label, String help) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index(spec.positionalParameters().size() + "..*")
            .arity("1..*")
            .required(true)
            .paramLabel(label)
            .type(File[].class)
            .description(help)
            .build());
  }

  /** Tells a swapped model and query by their names, before a reader fails less clearly. */
  public void requireOrder(String order) {
    for (int index = 0; hasFile(index); index++) {
      String name = file(index).toString().toLowerCase(Locale.ROOT);
      String plain = name.endsWith(".gz") ? name.substring(0, name.length() - 3) : name;
      boolean isModel = plain.endsWith(".onnx") || plain.endsWith(".tflite");
      if (index < 2 ? plain.endsWith(".vnnlib") : isModel) {
        String cause =
            index < 2 ? "a VNN-LIB file where a model belongs" : "a model where SPEC belongs";
        throw new InvalidInputException(file(index) + ": " + cause + "; the order is " + order);
      }
    }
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

  private static OptionSpec.Builder option(String name, String label, String help) {
    return OptionSpec.builder(name).type(String.class).paramLabel(label).description(help);
  }
}
