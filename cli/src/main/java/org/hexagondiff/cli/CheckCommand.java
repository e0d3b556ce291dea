package org.hexagondiff.cli;

import org.hexagondiff.app.ask.Job;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.QuestionOptions;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code check}: proves a property of two networks, or finds a counterexample. */
final class CheckCommand extends PairCommand {
  @Override
  public void declare(CommandSpec spec) {
    QuestionOptions.declareProperty(spec);
    QuestionOptions.declareModels(spec);
    QuestionOptions.declareRegion(spec);
    declareRest(spec);
    spec.usageMessage()
        .footer(
            "%nA two-network VNN-LIB 2.0 file needs neither --epsilon nor --top-1.",
            "Exit codes: 0 equivalent, 1 different, 2 bad usage or input, 3 unknown, 4 internal"
                + " error.");
  }

  @Override
  Job job(Arguments arguments, Terminal terminal) {
    return Job.check(arguments, terminal);
  }
}
