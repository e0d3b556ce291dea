package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Division;
import org.hexagondiff.Gate;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Part;
import org.hexagondiff.Region;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Specification;
import org.hexagondiff.Survey;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.report.Gated;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Problem;

/**
 * A {@link Request} with its files read.
 *
 * @param query the VNN-LIB file, if it is asked as written
 * @param regions else the only region, or one for each sample
 */
public record Posed(
    Problem problem, Flags flags, Optional<Specification> query, List<Region> regions) {
  private static final double MOST_PARTING_SECONDS = 30;

  /** Returns whether the regions are those of samples. */
  public boolean sampled() {
    return flags.has(Option.AROUND.flag);
  }

  /** Asks about the query, or else the only region. */
  public RegionResult ask(Options options) {
    return query.isPresent()
        ? RegionResult.run(pair(), problem.question(), query.get(), covering(options))
        : RegionResult.run(pair(), problem.question(), onlyRegion(), covering(options));
  }

  /** Asks about each sample's region. */
  public Survey survey(Options options, Survey.Listener listener) {
    return Survey.run(pair(), problem.question(), regions, covering(options), listener);
  }

  /** Returns what came of {@code --at-least}, if it was given. Segments share their samples. */
  public Optional<Gated> gated(Survey survey) {
    Optional<Double> share = flags.nonNegative("--at-least").map(BigDecimal::doubleValue);
    if (share.isEmpty()) {
      return Optional.empty();
    }
    Gate gate = new Gate(share.get(), survey.tally());
    // A copy of a sample is no further evidence.
    double limit =
        Math.min(gate.lowerLimit(), new Gate(share.get(), survey.distinct()).lowerLimit());
    return Optional.of(
        new Gated(
            gate, flags.has("--between") ? OptionalDouble.empty() : OptionalDouble.of(limit)));
  }

  /** Returns the sample that stands in the way of a better answer, if any does. */
  public Optional<Survey.Entry> obstacle(Survey survey) {
    Optional<Gated> gated = gated(survey);
    if (gated.isEmpty() || gated.get().gate().verdict() == Verdict.DIFFERENT) {
      return survey.worst();
    }
    return gated.get().gate().verdict() == Verdict.UNKNOWN
        ? survey.worstUnknown()
        : Optional.empty();
  }

  /** Returns the limits for finding where the models part, out of the time that is left. */
  public static Options forParting(Options options, Optional<Duration> timeout, double spent) {
    double left =
        timeout.isEmpty() ? Double.POSITIVE_INFINITY : timeout.get().toMillis() / 1e3 - spent;
    return options.withTimeout(Numbers.duration(Math.max(0, Math.min(left, MOST_PARTING_SECONDS))));
  }

  /** Cuts the question, or the options' part of it. */
  public Division divide(int parts, Options options) {
    return query.isPresent()
        ? Division.of(pair(), problem.question(), query.get(), parts, covering(options))
        : Division.of(pair(), problem.question(), onlyRegion(), parts, covering(options));
  }

  /** Returns what remains to be said once all its parts are proved. */
  public Division.Caveats caveats() {
    Options options = covering(Options.defaults());
    return query.isPresent()
        ? Division.Caveats.of(pair(), problem.question(), query.get(), options)
        : Division.Caveats.of(pair(), problem.question(), onlyRegion(), options);
  }

  /** Returns what the parts of the question must cover. */
  public Part whole() {
    return query.isPresent()
        ? Part.whole(pair(), problem.question(), query.get())
        : Part.whole(onlyRegion().boxCount());
  }

  private NetworkPair pair() {
    return problem.models().pair();
  }

  private Options covering(Options options) {
    return SearchFlags.covering(flags, options);
  }

  private Region onlyRegion() {
    if (regions.size() > 1) {
      throw new InvalidInputException(
          ("split takes one region, but there are " + regions.size())
              + "; give each sample its own row of a batch");
    }
    return regions.get(0);
  }
}
