package org.hexagondiff.cli.shell;

import org.hexagondiff.Arithmetic;
import org.hexagondiff.Options;
import org.hexagondiff.app.ask.SearchFlags;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options of every command that runs the engine. */
public final class SharedOptions {
  private SharedOptions() {}

  /** Declares them all. */
  public static void declare(CommandSpec spec) {
    Arguments.addValue(
        spec, "--timeout", "SECONDS", "Give up after this long, for each sample or row.");
    Arguments.addValue(spec, "--threads", "N", "Use N threads. Default: all cores.");
    Arguments.addValue(spec, "--max-subproblems", "N", "Give up after bounding N subproblems.");
    Arguments.addFlag(spec, "--no-attack", "Do not search for counterexamples.");
    Arguments.addFlag(spec, "--no-optimise", "Do not tighten bounds by gradient steps.");
    Arguments.addFlag(spec, "--no-neuron-splits", "Split only inputs.");
    Arguments.addChoice(
        spec,
        "--arithmetic",
        Arithmetic.values(),
        "With float32, a proof also covers a runtime's rounding. Default: real.");
    declareLoading(spec);
  }

  /** Declares only those that say how a model is read, and {@code -v}. */
  public static void declareLoading(CommandSpec spec) {
    Arguments.addValue(
        spec, "--output", "NAME", "Compare only this output of models that have several.");
    Arguments.addValues(
        spec, "--fix", "NAME=FILE", "Hold an input at the values of a .npy or CSV file.");
    Arguments.addValues(spec, "--shape", "NAME=1x16", "Give an input's dynamic axes their sizes.");
    spec.addOption(
        OptionSpec.builder("-v", "--verbose")
            .arity("0")
            .description("Say more on standard error, such as how the neurons were matched.")
            .build());
  }

  /** Returns the engine's options, cancelled by Ctrl-C and without a progress listener. */
  public static Options options(Arguments arguments, Terminal terminal) {
    return SearchFlags.options(arguments, terminal.cancellation());
  }
}
