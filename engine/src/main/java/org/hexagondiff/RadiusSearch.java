package org.hexagondiff;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ObjIntConsumer;
import org.hexagondiff.search.schedule.InOrder;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * Finds how far around a sample a property holds. It goes in rounds of growing effort: each pushes
 * the proved radius up by bisection, and then the refuted one down.
 */
public final class RadiusSearch {
  /** The limit for one sample if the options have none, since the two radii rarely meet. */
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

  /** The search ends once the refuted radius is within this factor of the proved one. */
  private static final double MET = 1.02;

  /** The first round leaves finer steps to those that can prove more. */
  private static final double COARSE = 1.3;

  /** The first radius moves an input by this share of the sample's largest value. */
  private static final double FIRST_SHARE = 0x1p-12;

  /** Radii are tried from this many times below the first one to this many times above it. */
  private static final double SPAN = 0x1p16;

  private static final double STRIDE = 4;
  private static final int EFFORT_GROWTH = 6;
  private static final int FIRST_EVALUATIONS = 32;

  /** No call may take more than this share of the time that is left. */
  private static final double CALL_SHARE = 0.4;

  private static final MathContext DIGITS = new MathContext(3);

  private final NetworkPair pair;
  private final Property property;
  private final DoubleFunction<Region> regionAt;
  private final Options options;
  private final Quota clock;
  private final double first;

  /** One call. The regions nest, so it also speaks for other radii. */
  private record Trial(double radius, Result result) {}

  private final List<Trial> trials = new ArrayList<>();
  private double proved = Double.NEGATIVE_INFINITY;
  private double refuted = Double.POSITIVE_INFINITY;

  /** The smallest radius at which float32 broke a proof. */
  private double broken = Double.POSITIVE_INFINITY;

  private Optional<Witness> counterexample = Optional.empty();

  /** Whether a call of this round was cut short by its effort, so that more may decide more. */
  private boolean starved;

  /** Why no radius can be proved, if even a first pass does not fit the limits. */
  private @Nullable Reason unfit;

  private RadiusSearch(
      NetworkPair pair, Property property, DoubleFunction<Region> regionAt, Options options) {
    this.pair = pair;
    this.property = property;
    this.regionAt = regionAt;
    this.options = options.timeout == null ? options.withTimeout(DEFAULT_TIMEOUT) : options;
    clock = this.options.startQuota();
    first = firstRadius(regionAt);
  }

  /**
   * Searches around one sample. The timeout is for the whole search, and the limit on subproblems
   * for each radius.
   *
   * @param regionAt gives the region of a radius, shift or scale from 0 up; each must hold those of
   *     the smaller ones
   */
  public static Reach run(
      NetworkPair pair, Property property, DoubleFunction<Region> regionAt, Options options) {
    return new RadiusSearch(pair, property, regionAt, options).search();
  }

  /**
   * Searches around many samples, which share the threads; the limits apply to each by itself. The
   * receiver gets each answer with its index, in order, on the calling thread.
   */
  public static void run(
      NetworkPair pair,
      Property property,
      List<DoubleFunction<Region>> samples,
      Options options,
      ObjIntConsumer<Reach> receiver) {
    InOrder.run(
        samples.size(),
        pair.callsAtOnce(),
        options.startQuota(),
        (index, threads) -> run(pair, property, samples.get(index), options.withThreads(threads)),
        receiver);
  }

  private static double firstRadius(DoubleFunction<Region> regionAt) {
    double small = 0x1p-16;
    Region region = regionAt.apply(small);
    double[] lower = region.lower(0);
    double[] upper = region.upper(0);
    double size = 0;
    double move = 0;
    for (int i = 0; i < lower.length; i++) {
      size = lower[i] < upper[i] ? Math.max(size, Math.abs(0.5 * lower[i] + 0.5 * upper[i])) : size;
      move = Math.max(move, 0.5 * (upper[i] - lower[i]));
    }
    return FIRST_SHARE * (size > move && move > 0 ? size * small / move : 1);
  }

  private Reach search() {
    call(0, timed(options, 1));
    long effort = 1;
    for (int round = 0; !isOver(); round++) {
      starved = false;
      if (proved >= 0 && unfit == null) {
        prove(round, effort);
      }
      if (options.attack) {
        refute(FIRST_EVALUATIONS * effort);
      }
      if (round > 0 && (!starved || effort == options.maxSubproblems)) {
        break;
      }
      effort = Math.min(options.maxSubproblems, effort * EFFORT_GROWTH);
    }
    return reach();
  }

  private Reach reach() {
    Result widest = trials.get(0).result;
    for (Trial trial : trials) {
      if (trial.radius == proved && trial.result.verdict() == Verdict.EQUIVALENT) {
        widest = trial.result;
      }
    }
    if (proved >= 0 && broken < refuted) {
      widest.note(
          "Further out the property still holds in real numbers, but running the networks in"
              + " float32 breaks it. Name real arithmetic to leave that aside.");
    }
    if (unfit != null) {
      widest.note("No larger radius could be tried for a proof: " + unfit.description() + ".");
    }
    return new Reach(
        Result.ifFinite(proved),
        Result.ifFinite(refuted),
        counterexample,
        trials.stream().mapToDouble(Trial::radius).sorted().distinct().mapToObj(this::at).toList(),
        widest,
        trials.stream().mapToLong(trial -> trial.result.subproblems()).sum(),
        clock.seconds());
  }

  private Reach.Point at(double radius) {
    double bound = Double.POSITIVE_INFINITY;
    double found = Double.NEGATIVE_INFINITY;
    for (Trial trial : trials) {
      if (trial.radius >= radius) {
        bound = Math.min(bound, trial.result.bound().orElse(bound));
      }
      if (trial.radius <= radius) {
        found = Math.max(found, trial.result.found().orElse(found));
      }
    }
    Verdict verdict =
        radius >= refuted
            ? Verdict.DIFFERENT
            : radius <= proved ? Verdict.EQUIVALENT : Verdict.UNKNOWN;
    return new Reach.Point(radius, verdict, Result.ifFinite(bound), Result.ifFinite(found));
  }

  private boolean isOver() {
    return clock.isOver() || refuted <= MET * Math.max(0, proved) || proved >= first * SPAN;
  }

  /** Raises the proved radius as far as calls of so many subproblems can. */
  private void prove(int round, long subproblems) {
    Options effort =
        options.withMaxSubproblems(subproblems).withOptimisation(options.optimisation && round > 0);
    double failed = Math.min(refuted, broken);
    double stride = round == 0 ? STRIDE : COARSE;
    while (!isOver() && unfit == null) {
      boolean last = subproblems == options.maxSubproblems && round > 0;
      double enough = round == 0 ? COARSE : last ? MET : fineness();
      double radius = next(proved, failed, stride);
      if (failed <= enough * proved || !(proved < radius && radius < failed)) {
        return;
      }
      Result result = call(radius, timed(effort, CALL_SHARE));
      if (result.verdict() == Verdict.EQUIVALENT) {
        stride = Math.min(STRIDE, stride * stride);
      } else {
        failed = radius;
        starved |= result.reason().filter(RadiusSearch::isLimit).isPresent();
      }
    }
  }

  /** Fine steps pay where the two radii are about to meet, and when little time is left. */
  private double fineness() {
    return refuted <= COARSE * proved || clock.remaining() < 4 * clock.seconds()
        ? MET
        : Math.sqrt(COARSE) * MET;
  }

  private static boolean isLimit(Reason reason) {
    return reason == Reason.SUBPROBLEM_LIMIT || reason == Reason.TIMEOUT;
  }

  /** Lowers the refuted radius as far as attacks of so many evaluations can, with no proof. */
  private void refute(long evaluations) {
    double missed = Math.max(0, proved);
    double deadline = clock.seconds() + Math.max(clock.seconds() / 3, clock.remaining() / 50);
    while (!isOver() && clock.seconds() < deadline && missed < first * SPAN) {
      double radius =
          refuted == Double.POSITIVE_INFINITY
              ? next(missed, refuted, STRIDE * STRIDE)
              : next(missed, refuted, Double.POSITIVE_INFINITY);
      if (refuted <= MET * missed || !(missed < radius && radius < refuted)) {
        return;
      }
      if (call(radius, timed(options.onlyAttacking(evaluations), CALL_SHARE)).verdict()
          != Verdict.DIFFERENT) {
        missed = radius;
      }
    }
  }

  /** A short decimal above {@code low}: halfway to {@code high} in ratio, or at most a stride. */
  private double next(double low, double high, double stride) {
    double radius;
    if (low > 0) {
      radius = Math.min(low * stride, Math.sqrt(low) * Math.sqrt(high));
    } else if (high > first / SPAN) {
      radius = Math.min(first, high / STRIDE / STRIDE);
    } else {
      return low;
    }
    return new BigDecimal(radius).round(DIGITS).doubleValue();
  }

  private Result call(double radius, Options effort) {
    Result result = pair.verify(regionAt.apply(radius), property, effort);
    trials.add(new Trial(radius, result));
    if (result.verdict() == Verdict.EQUIVALENT) {
      proved = Math.max(proved, radius);
    } else if (result.verdict() == Verdict.DIFFERENT && radius < refuted) {
      refuted = radius;
      counterexample = result.counterexample();
    } else if (result.reason().orElse(null) == Reason.FLOAT32) {
      broken = Math.min(broken, radius);
    } else if (radius > 0
        && result.subproblems() == 0
        && result.outlook().flatMap(Outlook::estimate).isPresent()) {
      unfit = result.reason().orElseThrow();
    }
    return result;
  }

  private Options timed(Options effort, double share) {
    // The last second is not worth sharing out.
    double seconds = Math.max(share * clock.remaining(), Math.min(1, clock.remaining()));
    return effort.withTimeout(Duration.ofNanos((long) (1e9 * seconds)));
  }
}
