package org.hexagondiff;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.hexagondiff.search.schedule.InOrder;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** One question asked about many regions, several at a time, and summed up for their union. */
public final class Survey {
  /** Hears of each region while a survey runs. */
  public interface Listener {
    /** Gets each region's answer on the calling thread, in the order of the regions. */
    void answered(int index, RegionResult answer);

    /** Gets the state of a running search, on the thread that runs it. */
    default void progress(int index, Progress progress) {}
  }

  /**
   * A region's answer.
   *
   * @param index the region's place in the list
   * @param answer its answer
   */
  public record Entry(int index, RegionResult answer) {}

  /**
   * What is kept of every region's answer.
   *
   * @param index the region's place in the list
   * @param verdict its verdict
   * @param found the largest difference seen in it, if any input was tried
   * @param bound the proven limit of the difference in it, if there is one
   */
  public record Brief(int index, Verdict verdict, OptionalDouble found, OptionalDouble bound) {}

  private final int total;
  private final List<Brief> briefs = new ArrayList<>();
  private final int[] counts = new int[Verdict.values().length];
  private final int[] repeats = new int[Verdict.values().length];
  private final Set<Long> samples = new HashSet<>();
  private final Map<String, Integer> kernels = new TreeMap<>();
  private final Map<String, Integer> notes = new LinkedHashMap<>();
  private int vacuous;
  private final int[] evaluated = new int[Verdict.values().length];
  private double bound;
  private OptionalDouble found = OptionalDouble.empty();
  private Optional<Witness> furthest = Optional.empty();
  private long subproblems;
  private double seconds;
  private @Nullable Reason reason;
  private @Nullable Entry worst;
  private @Nullable Entry worstUnknown;

  private Survey(int total) {
    this.total = total;
  }

  /**
   * Asks about every region. The options' limits apply to each by itself, and their threads are
   * shared among them. Only the worst answer is kept whole, so the list may make its regions on
   * demand, from any thread.
   *
   * @throws InvalidInputException if there is no region, or one does not fit the networks
   */
  public static Survey run(
      NetworkPair pair,
      Question question,
      List<Region> regions,
      Options options,
      Listener listener) {
    if (regions.isEmpty()) {
      throw new InvalidInputException("a survey needs at least one region");
    }
    Quota quota = options.startQuota();
    Survey survey = new Survey(regions.size());
    InOrder.run(
        regions.size(),
        pair.callsAtOnce(),
        quota,
        (index, threads) ->
            RegionResult.run(
                pair,
                question,
                regions.get(index),
                reporting(options.withThreads(threads), listener, index)),
        (answer, index) -> {
          survey.add(new Entry(index, answer));
          listener.answered(index, answer);
        });
    survey.seconds = quota.seconds();
    return survey;
  }

  private static Options reporting(Options options, Listener listener, int index) {
    Consumer<Progress> own = progress -> listener.progress(index, progress);
    return options.withListener(options.listener == null ? own : own.andThen(options.listener));
  }

  private void add(Entry entry) {
    Result result = entry.answer().result();
    counts[result.verdict().ordinal()]++;
    Optional<double[]> sample = entry.answer().region().flatMap(Region::sample);
    if (sample.isPresent() && !samples.add(hash(sample.get()))) {
      repeats[result.verdict().ordinal()]++;
    }
    briefs.add(new Brief(entry.index(), result.verdict(), result.found(), result.bound()));
    bound = Math.max(bound, boundOf(result));
    if (result.found().orElse(-1) > found.orElse(-1)) {
      found = result.found();
      furthest = result.worst();
    }
    subproblems += result.subproblems();
    evaluated[result.verdict().ordinal()] += result.evaluated() ? 1 : 0;
    vacuous += result.vacuous() ? 1 : 0;
    for (String note : result.notes()) {
      notes.merge(note, 1, Integer::sum);
    }
    kernels.merge(result.kernels(), 1, Integer::sum);
    if (reason == null) {
      reason = result.reason().orElse(null);
    }
    if (worst == null || isWorse(result, worst.answer().result())) {
      worst = entry;
    }
    if (result.verdict() == Verdict.UNKNOWN
        && (worstUnknown == null || isWorse(result, worstUnknown.answer().result()))) {
      worstUnknown = entry;
    }
  }

  /** Returns the count of each verdict. A region that was left out counts as unknown. */
  public Tally tally() {
    int proved = counts[Verdict.EQUIVALENT.ordinal()];
    int refuted = counts[Verdict.DIFFERENT.ordinal()];
    return new Tally(proved, refuted, total - proved - refuted);
  }

  /** Returns the same count without the regions whose sample repeats an earlier one. */
  public Tally distinct() {
    Tally all = tally();
    return new Tally(
        all.equivalent() - repeats[Verdict.EQUIVALENT.ordinal()],
        all.different() - repeats[Verdict.DIFFERENT.ordinal()],
        all.unknown() - repeats[Verdict.UNKNOWN.ordinal()]);
  }

  /** {@link java.util.Arrays#hashCode} is too short, and collides on values with few digits. */
  private static long hash(double[] values) {
    long hash = 0;
    for (double value : values) {
      hash = new SplittableRandom(hash ^ Double.doubleToLongBits(value + 0.0)).nextLong();
    }
    return hash;
  }

  /** Returns the verdict and figures of each region that was asked, in order. */
  public List<Brief> briefs() {
    return Collections.unmodifiableList(briefs);
  }

  /** Returns how many regions had not begun when the survey was cancelled. */
  public int leftOut() {
    return total - briefs.size();
  }

  /** Returns the verdict on the union of the regions. */
  public Verdict verdict() {
    Tally tally = tally();
    return tally.different() > 0
        ? Verdict.DIFFERENT
        : tally.unknown() > 0 ? Verdict.UNKNOWN : Verdict.EQUIVALENT;
  }

  /** Returns why the verdict is unknown, and nothing for the other verdicts. */
  public Optional<Reason> reason() {
    if (verdict() != Verdict.UNKNOWN) {
      return Optional.empty();
    }
    return leftOut() > 0 ? Optional.of(Reason.CANCELLED) : Optional.ofNullable(reason);
  }

  /** Returns the proven limit of the difference over all the regions, if each has one. */
  public OptionalDouble bound() {
    return leftOut() == 0 ? Result.ifFinite(bound) : OptionalDouble.empty();
  }

  /** Returns the largest difference seen, if any input was tried. */
  public OptionalDouble found() {
    return found;
  }

  /** Returns the {@link Result#worst} input of the region with that difference. */
  public Optional<Witness> furthest() {
    return furthest;
  }

  /** Returns in how many regions the question's premise is never met. */
  public int vacuous() {
    return vacuous;
  }

  /** Returns the count of each verdict among the answers that were {@link Result#evaluated}. */
  public Tally evaluated() {
    return new Tally(
        evaluated[Verdict.EQUIVALENT.ordinal()],
        evaluated[Verdict.DIFFERENT.ordinal()],
        evaluated[Verdict.UNKNOWN.ordinal()]);
  }

  /** Returns each of the results' {@link Result#notes}, with how many regions it is about. */
  public Map<String, Integer> notes() {
    return Collections.unmodifiableMap(notes);
  }

  /** Returns how many subproblems were bounded in all. */
  public long subproblems() {
    return subproblems;
  }

  /** Returns how long the survey took. */
  public double seconds() {
    return seconds;
  }

  /** Returns the kernels that ran for the most regions, or {@code no} if none was asked. */
  public String kernels() {
    return kernels.isEmpty()
        ? "no"
        : Collections.max(kernels.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /**
   * Returns the different region with the largest difference found. If none is different, returns
   * an unknown one, else any: that with the largest bound.
   */
  public Optional<Entry> worst() {
    return Optional.ofNullable(worst);
  }

  /** Returns the unknown region with the largest bound, whatever the others' verdicts. */
  public Optional<Entry> worstUnknown() {
    return Optional.ofNullable(worstUnknown);
  }

  private static boolean isWorse(Result result, Result other) {
    return result.verdict() == other.verdict()
        ? severity(result) > severity(other)
        : result.verdict() == Verdict.DIFFERENT || other.verdict() == Verdict.EQUIVALENT;
  }

  private static double severity(Result result) {
    return result.verdict() == Verdict.DIFFERENT ? result.found().orElse(0) : boundOf(result);
  }

  private static double boundOf(Result result) {
    return result.bound().orElse(Double.POSITIVE_INFINITY);
  }
}
