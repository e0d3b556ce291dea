package org.hexagondiff;

import java.time.Duration;

/** What is asked of a pair, as a value: for callers that ask it about many regions or files. */
public sealed interface Question {
  /** Asks about a region. */
  Result ask(NetworkPair pair, Region region, Options options);

  /** Asks about a VNN-LIB file. Only {@link AsWritten} uses more of it than its region. */
  default Result ask(NetworkPair pair, Specification specification, Options options) {
    return ask(pair, specification.region(), options);
  }

  /** Returns the norm of the result's differences. */
  default Norm norm() {
    return Norm.LINF;
  }

  /**
   * Does the property hold?
   *
   * @param property what it means for the networks to agree
   */
  record Holds(Property property) implements Question {
    @Override
    public Result ask(NetworkPair pair, Region region, Options options) {
      return pair.verify(region, property, options);
    }

    @Override
    public Norm norm() {
      return property instanceof Property.Epsilon epsilon ? epsilon.norm() : Norm.LINF;
    }
  }

  /**
   * How far apart can the networks be?
   *
   * @param norm how the distance is measured
   * @param gap the search stops once the bound is at most 1 + gap times the difference found
   * @param rtol the share of the first's size that does not count, as in {@link Property#allClose}
   */
  record HowFar(Norm norm, double gap, double rtol) implements Question {
    /** With no relative tolerance. */
    public HowFar(Norm norm, double gap) {
      this(norm, gap, 0);
    }

    /** The gap that the commands use unless one is given. */
    public static final double DEFAULT_GAP = 0.05;

    /** The commands' default limit: many pairs never reach the gap, and any interval is useful. */
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    @Override
    public Result ask(NetworkPair pair, Region region, Options options) {
      return pair.bound(region, norm, gap, rtol, options);
    }
  }

  /** Does no input satisfy a VNN-LIB file's own query? */
  record AsWritten() implements Question {
    @Override
    public Result ask(NetworkPair pair, Region region, Options options) {
      throw new InvalidInputException("a region alone states no property");
    }

    @Override
    public Result ask(NetworkPair pair, Specification specification, Options options) {
      return pair.verify(specification, options);
    }
  }
}
