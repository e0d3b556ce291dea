package org.hexagondiff.app.ask;

import java.util.List;
import java.util.Optional;
import org.hexagondiff.Division;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Part;
import org.hexagondiff.Region;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Specification;
import org.hexagondiff.Survey;
import org.hexagondiff.app.report.Problem;

/**
 * A {@link Request} with its files read.
 *
 * @param query the VNN-LIB file, if it is asked as written
 * @param regions else the only region, or one for each sample
 * @param sampled whether they are samples'
 */
public record Posed(
    Problem problem, Optional<Specification> query, List<Region> regions, boolean sampled) {
  /** Asks about the query, or else the only region. */
  public RegionResult ask(Options options) {
    return query.isPresent()
        ? RegionResult.run(pair(), problem.question(), query.get(), exact(options))
        : RegionResult.run(pair(), problem.question(), onlyRegion(), exact(options));
  }

  /** Asks about each sample's region. */
  public Survey survey(Options options, Survey.Listener listener) {
    return Survey.run(pair(), problem.question(), regions, exact(options), listener);
  }

  /** Cuts the question, or the options' part of it. */
  public Division divide(int parts, Options options) {
    return query.isPresent()
        ? Division.of(pair(), problem.question(), query.get(), parts, exact(options))
        : Division.of(pair(), problem.question(), onlyRegion(), parts, exact(options));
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

  private Options exact(Options options) {
    return options.withArithmetic(problem.arithmetic());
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
