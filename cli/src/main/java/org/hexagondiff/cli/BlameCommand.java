package org.hexagondiff.cli;

import org.hexagondiff.app.ask.Job;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.QuestionOptions;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/**
 * {@code blame}: ranks the second network's weights and quantisers by the difference they cause.
 */
final class BlameCommand extends PairCommand {
  @Override
  public void declare(CommandSpec spec) {
    QuestionOptions.declareNorm(spec);
    QuestionOptions.declareModels(spec);
    QuestionOptions.declareRegion(spec);
    declareRest(spec);
    spec.usageMessage()
        .footer(
            "%nThe default --timeout is 60, for all samples together.",
            "Exit codes: 0 a ranking, 2 bad usage or input, 3 stopped before one, 4 internal error.");
  }

  @Override
  Job job(Arguments arguments, Terminal terminal) {
    return Job.blame(arguments, terminal);
  }
}
