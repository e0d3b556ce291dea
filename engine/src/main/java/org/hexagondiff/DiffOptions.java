package org.hexagondiff;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;
import org.hexagondiff.diff.DiffRun;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** How {@link Diff} reads and compares two models. Immutable. */
public final class DiffOptions {
  /** The usual tolerance, 2^-20: room for a few float32 roundings. */
  public static final double DEFAULT_TOLERANCE = 0x1p-20;

  final double tolerance;
  final LoadOptions loading;
  final @Nullable Function<Network, Samples> samples;
  final Options limits;

  private DiffOptions(
      double tolerance,
      LoadOptions loading,
      @Nullable Function<Network, Samples> samples,
      Options limits) {
    this.tolerance = tolerance;
    this.loading = loading;
    this.samples = samples;
    this.limits = limits;
  }

  /** {@return options for whole models on seeded inputs, on one thread and with no time limit} */
  public static DiffOptions defaults() {
    return new DiffOptions(DEFAULT_TOLERANCE, LoadOptions.defaults(), null, Options.defaults());
  }

  /**
   * Sets how far a number may be from the first model's and still count as rounded.
   *
   * @param tolerance relative to that number, or to the terms that were folded into it
   * @return the changed options
   * @throws InvalidInputException unless it is at least 0 and below 1
   */
  public DiffOptions withTolerance(double tolerance) {
    if (!(tolerance >= 0 && tolerance < 1)) {
      throw new InvalidInputException("the tolerance must be at least 0 and below 1");
    }
    return new DiffOptions(tolerance, loading, samples, limits);
  }

  /**
   * Sizes or fixes inputs, or picks one output, in both models.
   *
   * @param loading what to do with their ports
   * @return the changed options
   */
  public DiffOptions withLoading(LoadOptions loading) {
    return new DiffOptions(tolerance, loading, samples, limits);
  }

  /**
   * Runs the models on these samples in place of seeded inputs.
   *
   * @param samples makes them for a network with the first model's inputs, as {@code inputs ->
   *     Samples.read(file, inputs)} does
   * @return the changed options
   */
  public DiffOptions withSamples(Function<Network, Samples> samples) {
    return new DiffOptions(tolerance, loading, samples, limits);
  }

  /**
   * Sets the limits of the call.
   *
   * @param limits of which the timeout, the threads and the cancellation count
   * @return the changed options
   */
  public DiffOptions withLimits(Options limits) {
    return new DiffOptions(tolerance, loading, samples, limits);
  }

  DiffRun start(Quota quota) {
    Function<Network, Samples> given = samples;
    return new DiffRun(
        tolerance,
        given == null ? null : model -> rows(given.apply(new Network(model))),
        quota.threads(),
        quota);
  }

  /** Each sample is unpacked when its turn comes. */
  private static List<double[]> rows(Samples samples) {
    return new AbstractList<>() {
      @Override
      public double[] get(int sample) {
        return samples.checked(sample);
      }

      @Override
      public int size() {
        return samples.count();
      }
    };
  }
}
