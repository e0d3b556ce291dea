package org.hexagondiff.bench.track;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * What one benchmark measured at one setting of its parameters.
 *
 * @param forks one entry for each JVM: iterations within a JVM are not independent of each other
 */
record Score(String name, List<Fork> forks) {
  /**
   * One JVM's means.
   *
   * @param nanoseconds time per operation
   * @param bytes allocation per operation
   * @param others JMH's secondary results, such as percentiles and counters
   */
  record Fork(double nanoseconds, double bytes, Map<String, Double> others) {
    Fork {
      if (!(nanoseconds > 0 && Double.isFinite(nanoseconds))) {
        throw new Failure("a time must be positive, not " + nanoseconds);
      }
    }
  }

  Score {
    if (forks.isEmpty()) {
      throw new Failure(name + " has no forks");
    }
  }

  Score plus(Score more) {
    return new Score(name, Stream.concat(forks.stream(), more.forks.stream()).toList());
  }

  double[] logTimes() {
    return forks.stream().mapToDouble(fork -> Math.log(fork.nanoseconds)).toArray();
  }

  double microseconds() {
    return Math.exp(StatUtils.mean(logTimes())) / 1000;
  }

  double bytes() {
    return forks.stream().mapToDouble(Fork::bytes).average().orElseThrow();
  }
}
