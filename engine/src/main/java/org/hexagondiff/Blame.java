package org.hexagondiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.hexagondiff.blame.Change;
import org.hexagondiff.blame.Ranking;
import org.hexagondiff.blame.Restoration;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.model.Model;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.schedule.Quota;

/**
 * Which parts of the second network cause its difference from the first. All of them are restored
 * to the first's, and each is then put back alone and compared with that restored network.
 *
 * @param total the difference of the whole pair, on the region where it is worst
 * @param culprits the weight tensors and roundings that differ, the largest share first
 * @param unexplained an estimate: the largest difference seen with all culprits restored. It is
 *     empty, and so are the culprits, if the call was stopped before it could rank them.
 * @param unmatched the weight tensors that have no counterpart in the first network
 */
public record Blame(
    Result total, List<Culprit> culprits, OptionalDouble unexplained, List<String> unmatched) {
  /** A few splits tighten a bound most. The figures rank, and need not meet. */
  private static final int SUBPROBLEMS = 32;

  /** A proof may take this part of the time that is left, so that the worst culprits get one. */
  private static final int PROOF_PART = 4;

  /** How a part differs from the first network. */
  public enum Kind {
    /** Its stored numbers are others. */
    WEIGHTS,
    /** It rounds and saturates a computed tensor to integers. */
    QUANTISER,
    /** It rounds a computed tensor to float16. */
    FLOAT16
  }

  /**
   * One part, with the difference that it causes alone.
   *
   * @param kind how it differs
   * @param name the ONNX name of the stored tensor, or for a rounding that of its node
   * @param node the name of the node that it is part of
   * @param share an estimate: its typical difference, as a share of the sum over all culprits
   * @param found an estimate: the largest difference seen
   * @param bound the proven limit of that difference over the region, if there was time for one
   */
  public record Culprit(
      Kind kind, String name, String node, double share, double found, OptionalDouble bound) {}

  /**
   * Ranks the culprits on a region. The timeout, a minute unless one is set, is for the whole call.
   *
   * @throws InvalidInputException if the region does not fit the networks
   */
  public static Blame of(NetworkPair pair, Region region, Norm norm, Options options) {
    return of(pair, List.of(region), norm, options);
  }

  /** Ranks the culprits on several regions together. */
  public static Blame of(NetworkPair loaded, List<Region> all, Norm norm, Options options) {
    Duration timeout = options.timeout == null ? Question.HowFar.DEFAULT_TIMEOUT : options.timeout;
    Quota clock = options.withTimeout(timeout).startQuota();
    Survey first = measure(loaded, all, norm, clock.remaining() / PROOF_PART, options);
    // Each sample's token ids make graphs of their own, of which the worst are ranked.
    Region furthest = all.get(first.worst().map(Survey.Entry::index).orElse(0));
    NetworkPair pair = loaded.at(furthest);
    List<Region> regions = loaded.alike(all, furthest);
    Result total = worst(first, loaded, all, norm, options);
    Ranking ranking =
        Ranking.of(
            pair.firstGraph(),
            pair.secondGraph(),
            total.worst().map(Witness::input),
            randomInputs(regions),
            Violation.Metric.valueOf(norm.name()),
            share -> clock.elapsed() >= share * clock.nanos() || clock.isOver());
    if (ranking == null) {
      return new Blame(total, List.of(), OptionalDouble.empty(), List.of());
    }
    Restoration restoration = ranking.restoration();
    Network restored = new Network(Model.of(restoration.restored()));
    Options quiet = options.withListener(progress -> {}).withArithmetic(Arithmetic.REAL);
    List<Culprit> culprits = new ArrayList<>();
    for (Ranking.Effect effect : ranking.effects()) {
      Change change = effect.change();
      double found = effect.largest();
      OptionalDouble bound = OptionalDouble.empty();
      if (!clock.isOver()) {
        Network changed = new Network(Model.of(restoration.withOnly(change)));
        NetworkPair alone = NetworkPair.prepare(restored, changed);
        int part = Math.min(PROOF_PART, ranking.effects().size() - culprits.size());
        Survey survey = measure(alone, regions, norm, clock.remaining() / part, quiet);
        found = Math.max(found, survey.found().orElse(0));
        bound = survey.bound();
      }
      Kind kind = Kind.valueOf(change.cause().name());
      culprits.add(
          new Culprit(kind, change.name(), restoration.node(change), effect.share(), found, bound));
    }
    if (total.bound().isEmpty() && !clock.isOver()) {
      Result again =
          worst(measure(loaded, all, norm, clock.remaining(), options), loaded, all, norm, options);
      total = again.bound().isPresent() ? again : total;
    }
    if (regions.size() < all.size()) {
      total.note(
          "The samples have different integers, so the culprits' figures are for the sample that is worst.");
    }
    OptionalDouble unexplained = OptionalDouble.of(ranking.unexplained());
    return new Blame(total, List.copyOf(culprits), unexplained, restoration.unmatched());
  }

  /** The answer for the worst region, or for the first if the call is cancelled before any. */
  private static Result worst(
      Survey survey, NetworkPair pair, List<Region> regions, Norm norm, Options options) {
    return survey
        .worst()
        .map(entry -> entry.answer().result())
        .orElseGet(() -> pair.bound(regions.get(0), norm, 0, options));
  }

  private static Survey measure(
      NetworkPair pair, List<Region> regions, Norm norm, double seconds, Options options) {
    Options limited =
        options
            .withTimeout(Duration.ofNanos((long) (1e9 * seconds / Math.max(1, regions.size()))))
            .withMaxSubproblems(Math.min(options.maxSubproblems, SUBPROBLEMS));
    Question question = new Question.HowFar(norm, Question.HowFar.DEFAULT_GAP);
    return Survey.run(pair, question, regions, limited, (index, answer) -> {});
  }

  /** Takes the regions in turn, unless there are more of them than inputs will be drawn. */
  private static Supplier<double[]> randomInputs(List<Region> regions) {
    SplittableRandom random = new SplittableRandom(0);
    AtomicInteger turn = new AtomicInteger();
    return () -> {
      int count = regions.size();
      Region region =
          regions.get(
              count > Ranking.INPUTS ? random.nextInt(count) : turn.getAndIncrement() % count);
      double[] point = region.boxes.get(random.nextInt(region.boxes.size())).draw(random);
      return region.prefix == null ? point : new Evaluator(region.prefix.graph()).evaluate(point);
    };
  }
}
