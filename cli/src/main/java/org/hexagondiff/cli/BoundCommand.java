package org.hexagondiff.cli;

import org.hexagondiff.Question;
import org.hexagondiff.app.ask.Job;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.QuestionOptions;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code bound}: encloses the largest difference of two networks in an interval. */
final class BoundCommand extends PairCommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addValue(
        spec,
        "--gap",
        "G",
        "Stop once the bound is at most 1 + G times the difference found. Default: "
            + (Question.HowFar.DEFAULT_GAP + "."));
    QuestionOptions.declareDistance(spec);
    QuestionOptions.declareModels(spec);
    QuestionOptions.declareRegion(spec);
    declareRest(spec);
    spec.usageMessage()
        .footer(
            "%nThe default --timeout is "
                + Question.HowFar.DEFAULT_TIMEOUT.toSeconds()
                + ". Ctrl-C prints the interval so far.",
            "Exit codes: 0 a finite interval, 2 bad usage or input, 3 no bound, 4 internal error.");
  }

  @Override
  Job job(Arguments arguments, Terminal terminal) {
    return Job.bound(arguments, terminal);
  }
}
