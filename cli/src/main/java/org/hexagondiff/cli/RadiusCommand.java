package org.hexagondiff.cli;

import org.hexagondiff.RadiusSearch;
import org.hexagondiff.app.ask.Extent;
import org.hexagondiff.app.ask.Job;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.QuestionOptions;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code radius}: finds how far around each sample a property holds. */
final class RadiusCommand extends PairCommand {
  @Override
  public void declare(CommandSpec spec) {
    QuestionOptions.declareProperty(spec);
    Arguments.addChoice(spec, "--of", Extent.values(), "What is searched for. Default: radius.");
    QuestionOptions.declareModels(spec);
    QuestionOptions.declareAround(spec);
    declareRest(spec);
    spec.usageMessage()
        .footer(
            "%nThe default --timeout is "
                + RadiusSearch.DEFAULT_TIMEOUT.toSeconds()
                + " for each sample. Ctrl-C prints the radii so far.",
            "Exit codes: 0 an answer for each sample, 2 bad usage or input, 3 none for some sample,"
                + " 4 internal error.");
  }

  @Override
  Job job(Arguments arguments, Terminal terminal) {
    return Job.radius(arguments, terminal);
  }
}
