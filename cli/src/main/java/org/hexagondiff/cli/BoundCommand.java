package org.hexagondiff.cli;

import java.io.IOException;
import java.math.BigDecimal;
import org.hexagondiff.Options;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code bound}: encloses the largest difference of two networks in an interval. */
final class BoundCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addValue(
        spec,
        "--gap",
        "G",
        "Stop once the bound is at most 1 + G times the difference found. Default: "
            + (SharedOptions.BOUND_GAP + "."));
    PairCommand.declareNorm(spec);
    PairCommand.declare(spec);
    spec.usageMessage()
        .footer(
            "%nThe default --timeout is "
                + SharedOptions.BOUND_TIMEOUT.toSeconds()
                + ". Ctrl-C prints the interval so far.",
            "Exit codes: 0 a finite interval, 2 bad usage or input, 3 no bound, 4 internal error.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    double gap =
        arguments.nonNegative("--gap").map(BigDecimal::doubleValue).orElse(SharedOptions.BOUND_GAP);
    Asked question = new Asked.HowFar(PairCommand.norm(arguments), gap);
    Options options =
        SharedOptions.options(arguments, terminal)
            .withTimeout(SharedOptions.timeout(arguments).orElse(SharedOptions.BOUND_TIMEOUT));
    return new PairCommand(arguments, terminal, options).ask(question);
  }
}
