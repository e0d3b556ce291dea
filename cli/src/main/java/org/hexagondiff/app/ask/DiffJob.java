package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.util.Optional;
import org.hexagondiff.Diff;
import org.hexagondiff.DiffOptions;
import org.hexagondiff.app.report.reply.DiffReply;
import org.hexagondiff.app.report.reply.Reply;

/** The command {@code diff}. Unlike a {@link Job}, it has no region and reads the models itself. */
public final class DiffJob {
  private DiffJob() {}

  public static Reply run(Flags flags, RequestListener listener) {
    DiffOptions options =
        DiffOptions.defaults()
            .withLimits(SearchFlags.options(flags, listener.cancellation()))
            .withLoading(ModelFlags.options(flags));
    Optional<BigDecimal> tolerance = flags.nonNegative("--tolerance");
    if (tolerance.isPresent()) {
      options = options.withTolerance(tolerance.get().doubleValue());
    }
    if (flags.has("--around")) {
      options = options.withSamples(inputs -> flags.samples("--around", inputs, listener));
    }
    return new DiffReply(
        flags.text("FIRST").orElseThrow(),
        flags.text("SECOND").orElseThrow(),
        flags.text("--around").orElse(""),
        Diff.of(flags.source("FIRST"), flags.source("SECOND"), options));
  }
}
