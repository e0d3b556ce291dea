package org.hexagondiff;

import java.util.List;
import java.util.Optional;
import org.hexagondiff.search.schedule.ThinnedHistory;

/**
 * One question that was asked and answered, with all that a report shows of it.
 *
 * @param region what it covered, unless a query's inputs do not form boxes
 * @param result what it established
 * @param history the search's progress, evenly thinned and ending in the result
 */
public record RegionResult(Optional<Region> region, Result result, List<Progress> history) {
  /** Asks about a region. */
  public static RegionResult run(
      NetworkPair pair, Question question, Region region, Options options) {
    ThinnedHistory<Progress> history = new ThinnedHistory<>(options.listener);
    Result result = question.ask(pair, region, options.withListener(history));
    return new RegionResult(Optional.of(region), result, history.endingIn(result.totals));
  }

  /** Asks about a VNN-LIB file. */
  public static RegionResult run(
      NetworkPair pair, Question question, Specification specification, Options options) {
    ThinnedHistory<Progress> history = new ThinnedHistory<>(options.listener);
    Result result = question.ask(pair, specification, options.withListener(history));
    return new RegionResult(regionOf(specification), result, history.endingIn(result.totals));
  }

  /** A query can be answered even if it allows no input, or inputs that do not form boxes. */
  private static Optional<Region> regionOf(Specification specification) {
    try {
      return Optional.of(specification.region());
    } catch (InvalidInputException notBoxes) {
      return Optional.empty();
    }
  }
}
