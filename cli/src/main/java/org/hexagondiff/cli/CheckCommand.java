package org.hexagondiff.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Property;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import org.hexagondiff.report.Numbers;
import picocli.CommandLine.Model.CommandSpec;

/** {@code check}: proves a property of two networks, or finds a counterexample. */
final class CheckCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addValue(spec, "--epsilon", "E", "Prove that the outputs are at most E apart.");
    PairCommand.declareNorm(spec);
    Arguments.addFlag(spec, "--top-1", "Prove that both networks pick the same class.");
    Arguments.addValue(
        spec,
        "--confidence",
        "D",
        "With --top-1: only where the first network's softmax gives a class at least D.");
    PairCommand.declare(spec);
    spec.usageMessage()
        .footer(
            "%nA two-network VNN-LIB 2.0 file needs neither --epsilon nor --top-1.",
            "Exit codes: 0 equivalent, 1 different, 2 bad usage or input, 3 unknown, 4 internal"
                + " error.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    arguments.requireWith("--norm", "--epsilon");
    arguments.requireWith("--confidence", "--top-1");
    Optional<Asked> question = question(arguments);
    PairCommand comparison =
        new PairCommand(arguments, terminal, SharedOptions.options(arguments, terminal));
    return question.isPresent() ? comparison.ask(question.get()) : comparison.askAsWritten();
  }

  /** Decimals round downward, which makes either property stricter. */
  private static Optional<Asked> question(Arguments arguments) {
    Optional<BigDecimal> epsilon = arguments.nonNegative("--epsilon");
    if (epsilon.isPresent()) {
      if (arguments.has("--top-1")) {
        throw new InvalidInputException("give --epsilon or --top-1, not both");
      }
      return Optional.of(
          new Asked.Close(
              new Property.Epsilon(Numbers.floor(epsilon.get()), PairCommand.norm(arguments)),
              arguments.text("--epsilon").orElseThrow()));
    }
    if (!arguments.has("--top-1")) {
      return Optional.empty();
    }
    String claim = "both networks pick the same class";
    Optional<BigDecimal> confidence = arguments.nonNegative("--confidence");
    if (confidence.isEmpty()) {
      return Optional.of(new Asked.SameClass(Property.top1(), claim));
    }
    String text = arguments.text("--confidence").orElseThrow();
    double least = Numbers.floor(confidence.get());
    if (least < 0.5 || least >= 1) {
      throw new InvalidInputException("--confidence must be at least 0.5 and below 1, not " + text);
    }
    return Optional.of(
        new Asked.SameClass(
            Property.top1(least), claim + " wherever the first gives one at least " + text));
  }
}
