package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Cancellation;
import org.hexagondiff.Options;
import org.hexagondiff.app.report.Numbers;

/** Reads the limits and switches of a search. */
public final class SearchFlags {
  private SearchFlags() {}

  /** Returns the engine's options, without a progress listener. */
  public static Options options(Flags flags, Cancellation cancellation) {
    Options options =
        Options.defaults()
            .withThreads(threads(flags))
            .withMaxSubproblems(flags.count("--max-subproblems", Long.MAX_VALUE))
            .withAttack(!flags.has("--no-attack"))
            .withOptimisation(!flags.has("--no-optimise"))
            .withNeuronSplits(!flags.has("--no-neuron-splits"))
            .withCancellation(cancellation);
    Optional<Duration> timeout = timeout(flags);
    return covering(flags, timeout.isPresent() ? options.withTimeout(timeout.get()) : options);
  }

  /** Sets what a proof must cover, as far as the flags name it. */
  static Options covering(Flags flags, Options options) {
    return flags.has("--arithmetic") ? options.withArithmetic(arithmetic(flags)) : options;
  }

  /** Returns {@code --threads}, or the number of cores. */
  public static int threads(Flags flags) {
    long threads = flags.count("--threads", Runtime.getRuntime().availableProcessors());
    return (int) Math.min(threads, Integer.MAX_VALUE);
  }

  /** Returns {@code --arithmetic}. */
  public static Arithmetic arithmetic(Flags flags) {
    return flags.choice("--arithmetic", Arithmetic.values(), Arithmetic.REAL);
  }

  /** Returns {@code --timeout}. */
  public static Optional<Duration> timeout(Flags flags) {
    Optional<BigDecimal> seconds = flags.nonNegative("--timeout");
    return seconds.isPresent()
        ? Optional.of(Numbers.duration(seconds.get().doubleValue()))
        : Optional.empty();
  }
}
