package org.hexagondiff.cli.shell;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.report.Words;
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
    List<String> words = Words.of(choices);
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
