package org.hexagondiff.cli;

import java.util.List;
import org.hexagondiff.Question;
import org.hexagondiff.RadiusSearch;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.cli.batch.BatchCommand;
import org.hexagondiff.cli.batch.JoinCommand;
import org.hexagondiff.cli.batch.MergeCommand;
import org.hexagondiff.cli.batch.SplitCommand;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.standard.CompetitionCommand;
import org.hexagondiff.cli.standard.SupportsCommand;
import org.hexagondiff.cli.standard.VerifyCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The table of subcommands. A run loads and builds only the one that it names. */
enum Command {
  DIFF("diff", "Tell whether a conversion changed a model, for every input at once."),
  CHECK("check", "Prove two networks equivalent on a region, or find a counterexample."),
  BOUND("bound", "Find how far apart two networks can be on a region."),
  RADIUS("radius", "Find how far around each sample a property holds."),
  BLAME("blame", "Rank the second model's changes, and find the nodes to keep in float."),
  INSPECT("inspect", "Show models' layers as read, their matching, and what is unsupported."),
  BATCH("batch", "Run a CSV list of instances, and write a CSV file of results."),
  MERGE("merge", "Join the results files of a batch's shards."),
  SPLIT("split", "Cut one hard question into parts that a batch runs on many machines."),
  JOIN("join", "Give the verdict on a split question, from the results of its parts."),
  VERIFY("verify", "Answer a VNN-LIB query as written: sat or unsat."),
  SUPPORTS("supports", "Report a capability, as the VNN-LIB standard defines them."),
  VNNCOMP("vnncomp", "Answer a VNN-COMP instance or instance list, in its result format."),
  COMPLETION("completion", "Print a completion script for bash and zsh."),
  ;

  final String word;
  private final String summary;

  Command(String word, String summary) {
    this.word = word;
    this.summary = summary;
  }

  Subcommand create() {
    return switch (this) {
      case DIFF ->
          new PairCommand(
              word,
              "It needs no region. Without --around, both models are run on seeded inputs.",
              "0 identical or rounded, 1 changed, 3 unknown");
      case CHECK ->
          new PairCommand(
              word,
              "A two-network VNN-LIB 2.0 file needs neither --epsilon nor --top-1.",
              "0 equivalent or passed, 1 different or failed, 3 unknown");
      case BOUND ->
          new PairCommand(
              word,
              ("The default --timeout is " + Question.HowFar.DEFAULT_TIMEOUT.toSeconds())
                  + ". Ctrl-C prints the interval so far.",
              "0 a finite interval, 3 no bound");
      case RADIUS ->
          new PairCommand(
              word,
              ("The default --timeout is " + RadiusSearch.DEFAULT_TIMEOUT.toSeconds())
                  + " for each sample. Ctrl-C prints the radii so far.",
              "0 an answer for each sample, 3 none for some sample");
      case BLAME ->
          new PairCommand(
              word,
              "With --epsilon or --top-1, it finds nodes to keep in float so that this holds. The default --timeout is 60, for all samples together.",
              "0 a ranking, 3 stopped before one, or no nodes to keep were found");
      case INSPECT -> new InspectCommand();
      case BATCH -> new BatchCommand();
      case MERGE -> new MergeCommand();
      case SPLIT -> new SplitCommand();
      case JOIN -> new JoinCommand();
      case VERIFY -> new VerifyCommand();
      case SUPPORTS -> new SupportsCommand();
      case VNNCOMP -> new CompetitionCommand();
      case COMPLETION -> new CompletionCommand();
    };
  }

  static @Nullable Command named(String word) {
    for (Command verb : values()) {
      if (verb.word.equals(word)) {
        return verb;
      }
    }
    return null;
  }

  /** Given a command line, it leaves out the table's options that do not occur in that. */
  CommandSpec spec(Subcommand command, @Nullable String line) {
    CommandSpec spec = CommandSpec.create().name(word);
    spec.usageMessage().description(summary).sortOptions(false).abbreviateSynopsis(true);
    spec.usageMessage().width(100).longOptionsMaxWidth(28);
    spec.parser().expandAtFiles(false);
    command.declare(spec);
    List<Option> options = Option.of(word);
    for (Option option : options) {
      if (line == null || !option.flag.startsWith("-") || line.contains(option.flag)) {
        Arguments.add(spec, option);
      }
    }
    if (!options.isEmpty()) {
      spec.addOption(
          OptionSpec.builder("-v", "--verbose")
              .arity("0")
              .description("Say more on standard error, such as how the neurons were matched.")
              .build());
    }
    return spec.addOption(help());
  }

  /** Returns the whole command tree, which only help and completion need. */
  static CommandSpec tree() {
    CommandSpec root = CommandSpec.create().name(Main.COMMAND);
    root.usageMessage()
        .width(100)
        .abbreviateSynopsis(true)
        .description(
            "Proves two neural networks equivalent, or finds an input on which they differ.")
        .commandListHeading("%nCommands (each takes --help):%n");
    root.addOption(help());
    Arguments.addFlag(root, "--name", "Print the product's name.");
    Arguments.addFlag(root, "--version", "Print the version.");
    for (Command verb : values()) {
      root.addSubcommand(verb.word, verb.spec(verb.create(), null));
    }
    return root;
  }

  private static OptionSpec help() {
    return OptionSpec.builder("-h", "--help")
        .usageHelp(true)
        .description("Show this help.")
        .build();
  }
}
