package org.hexagondiff.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import org.hexagondiff.Options;
import picocli.CommandLine.Model.CommandSpec;

/** {@code bound}: encloses the largest difference of two networks in an interval. */
final class BoundCommand implements Subcommand {
  private static final String DEFAULT_GAP = "0.05";

  /** Many pairs never reach the gap, and an interval is useful at any width. */
  private static final int DEFAULT_SECONDS = 60;

  @Override
  public void declare(CommandSpec spec) {
    Arguments.addValue(
        spec,
        "--gap",
        "G",
        "Stop once the bound is at most 1 + G times the difference found. Default: "
            + (DEFAULT_GAP + "."));
    Comparison.declareNorm(spec);
    Comparison.declare(spec);
    spec.usageMessage()
        .footer(
            "%nThe default --timeout is "
                + DEFAULT_SECONDS
                + ". Ctrl-C prints the interval so far.",
            "Exit codes: 0 a finite interval, 2 bad usage or input, 3 no bound, 4 internal error.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    double gap = arguments.nonNegative("--gap").orElse(new BigDecimal(DEFAULT_GAP)).doubleValue();
    Question question = new Question.HowFar(Comparison.norm(arguments), gap);
    Options options =
        SharedOptions.options(arguments, terminal)
            .withTimeout(
                SharedOptions.timeout(arguments).orElse(Duration.ofSeconds(DEFAULT_SECONDS)));
    return new Comparison(arguments, terminal, options).ask(question);
  }
}
