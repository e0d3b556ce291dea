package org.hexagondiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hexagondiff.Blame.Keep;
import org.hexagondiff.blame.Change;
import org.hexagondiff.blame.Ranking;
import org.hexagondiff.blame.Splice;
import org.hexagondiff.blame.Trials;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.model.Model;
import org.hexagondiff.property.ResolvedProperty;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@link Blame}: the ranking, the whole pair, the repair, and then each part's proof.
 */
final class BlameRun {
  /** A few splits tighten a bound most. The figures rank, and need not meet. */
  private static final int SUBPROBLEMS = 32;

  /** A bound may take this part of the time that is left. */
  private static final int PROOF_PART = 8;

  /** It may take twice that part while this is less than so many seconds. */
  private static final double BRIEF = 3;

  /** A bound so many times the difference found is not worth more time. */
  private static final double LOOSE = 100;

  private final NetworkPair loaded;
  private final List<Region> all;
  private final Norm norm;
  private final Options options;
  private final Options quiet;
  private final Quota clock;

  BlameRun(NetworkPair loaded, List<Region> all, Norm norm, Options options) {
    this.loaded = loaded;
    this.all = all;
    this.norm = norm;
    this.options = options;
    quiet = options.withListener(progress -> {}).withArithmetic(Arithmetic.REAL);
    Duration timeout = options.timeout == null ? Question.HowFar.DEFAULT_TIMEOUT : options.timeout;
    clock = options.withTimeout(timeout).startQuota();
  }

  Blame blame(@Nullable Property property) {
    if (all.isEmpty()) {
      throw new InvalidInputException("blame needs at least one region");
    }
    if (property != null) {
      loaded.at(all.get(0)).resolve(property, Arithmetic.REAL); // Refuses before any time is spent.
    }
    // Each sample's token ids make graphs of their own, of which the worst are ranked.
    boolean alike = loaded.alike(all, all.get(0)).size() == all.size();
    boolean labelled = isAboutClasses(property) && loaded.returnsOnlyLabels();
    Extent.Measure early = alike || labelled ? null : measure(loaded, all, options, slice());
    Region furthest = all.get(early == null ? 0 : early.furthest());
    NetworkPair pair = loaded.at(furthest);
    List<Region> regions = loaded.alike(all, furthest);

    // The ranking comes first, since the whole pair may take all the time that there is.
    Trials trials = trials(pair, regions, property);
    Supplier<Result> whole =
        () ->
            labelled
                ? ofScores(pair, regions, property)
                : measure(loaded, all, options, slice()).result();
    Result total = early == null ? whole.get() : early.result();
    if (total.found().isEmpty() && !clock.isOver()) {
      total = whole.get(); // Reading the runtimes' variants took the first attempt's time.
    }
    if (trials == null) {
      return new Blame(total, List.of(), OptionalDouble.empty(), List.of(), Optional.empty());
    }
    boolean likeForLike =
        total.worst().isPresent() && trials.add(List.of(total.worst().get().input()));
    double found = total.found().orElse(0);
    Splice splice = trials.splice();
    Ranking ranking = Ranking.of(trials);
    Optional<Keep> keep =
        property == null ? Optional.empty() : Optional.of(keep(regions, property, splice, ranking));
    List<Blame.Culprit> culprits = culprits(pair, splice, ranking, regions);
    boolean inReach = culprits.stream().anyMatch(each -> each.bound().isPresent());
    if (total.searchedBound().isEmpty() && inReach && !clock.isOver()) {
      Result again = whole.get();
      total = again.found().orElse(0) >= found || again.searchedBound().isPresent() ? again : total;
    }
    if (regions.size() < all.size()) {
      total.note(
          "The samples have different integers, so the ranking is for "
              + (labelled
                  ? "the first sample, as is the difference."
                  : "the sample that is worst."));
    }
    if (culprits.stream().flatMap(each -> each.nodes().stream()).anyMatch(pair::isUnnamed)) {
      total.note(
          "The first model has nodes without names, which go by their first outputs here. A converter finds them only once they are named so: node.name = node.name or node.output[0].");
    }
    double unexplained = ranking.unexplained();
    // Tipped roundings alone can double a difference.
    if (likeForLike
        && !isAboutClasses(property)
        && pair.dependsOnRuntime()
        && found > 2 * ranking.whole()) {
      unexplained = Math.max(unexplained, found - ranking.whole());
      total.note(
          "Most of the difference comes from a runtime's own arithmetic, which is not ranked.");
    }
    List<String> unmatched =
        ranking.unmatched().stream()
            .flatMap(
                change ->
                    change.cause() == Change.Cause.UNMATCHED
                        ? change.nodes().stream()
                        : Stream.of(change.name()))
            .distinct()
            .toList();
    total.join(List.of(total), true, Question.HowFar.DEFAULT_GAP, clock.seconds());
    return new Blame(total, culprits, OptionalDouble.of(unexplained), unmatched, keep);
  }

  /** Labels have no distance, so the scores that decide them stand in. */
  private Result ofScores(NetworkPair pair, List<Region> regions, @Nullable Property property) {
    ResolvedProperty scores = pair.resolve(compared(property), Arithmetic.FLOAT32);
    NetworkPair both = pair(scores.first().withoutRules(), scores.second().withoutRules());
    Result result = measure(both, regions, quiet, slice()).result();
    result.note(
        "The differences are those of the scores behind the label, in real numbers and with each rounding to the nearest.");
    return result;
  }

  /** Null if the time is up before every change has been tried at one input. */
  private @Nullable Trials trials(
      NetworkPair pair, List<Region> regions, @Nullable Property property) {
    Splice splice = splice(pair, property);
    if (splice == null) {
      return null;
    }
    Trials trials = new Trials(splice, Violation.Metric.valueOf(norm.name()), clock);
    return trials.draw(inputs(pair, regions)) ? trials : null;
  }

  private @Nullable Splice splice(NetworkPair pair, @Nullable Property property) {
    ResolvedProperty compared = pair.resolve(compared(property), Arithmetic.FLOAT32);
    return Splice.of(compared.first().withoutRules(), compared.second().withoutRules(), clock);
  }

  private static boolean isAboutClasses(@Nullable Property property) {
    return property != null && !(property instanceof Property.Epsilon);
  }

  /** The property whose graphs end in like tensors: the scores for top-1, and else the outputs. */
  private Property compared(@Nullable Property property) {
    if (property == null || !isAboutClasses(property)) {
      return new Property.Epsilon(0, norm, 0);
    }
    return property.classAxis().isPresent()
        ? Property.top1().withClassAxis(property.classAxis().getAsInt())
        : Property.top1();
  }

  /** Proofs follow in the order of the ranking, until one runs out of time and says little. */
  private List<Blame.Culprit> culprits(
      NetworkPair pair, Splice splice, Ranking ranking, List<Region> regions) {
    double sum = ranking.effects().stream().mapToDouble(Ranking.Effect::mean).sum();
    List<Blame.Culprit> culprits = new ArrayList<>();
    boolean proving = true;
    for (Ranking.Effect effect : ranking.effects()) {
      Change change = effect.change();
      double found = effect.largest();
      OptionalDouble bound = OptionalDouble.empty();
      if (proving && !clock.isOver()) {
        double allowed = slice();
        Result alone =
            measure(pair(splice.first(), splice.with(List.of(change))), regions, quiet, allowed)
                .result();
        found = Math.max(found, alone.found().orElse(0));
        bound = alone.searchedBound();
        boolean loose = !(bound.orElse(Double.NaN) <= LOOSE * found);
        proving = !loose || allowed < BRIEF || (bound.isPresent() && alone.seconds() < allowed / 2);
      }
      Blame.Kind kind = Blame.Kind.valueOf(change.cause().name());
      double share = sum > 0 ? effect.mean() / sum : 0;
      List<String> nodes =
          kind == Blame.Kind.FLOAT16 ? pair.withLinks(change.nodes()) : change.nodes();
      culprits.add(new Blame.Culprit(kind, change.name(), nodes, share, found, bound));
    }
    return List.copyOf(culprits);
  }

  private Keep keep(List<Region> ranked, Property property, Splice splice, Ranking ranking) {
    List<List<Region>> groups = new ArrayList<>(List.of(ranked));
    for (int k = 0; ranked.size() < all.size() && k < all.size(); k++) {
      if (loaded.alike(all.subList(k, k + 1), ranked.get(0)).isEmpty()) {
        groups.add(all.subList(k, k + 1));
      }
    }
    return new KeepRun(
            loaded,
            groups,
            property,
            pair -> splice(pair, property),
            splice,
            ranking,
            options,
            clock)
        .keep();
  }

  static NetworkPair pair(Graph first, Graph second) {
    return NetworkPair.prepare(new Network(Model.of(first)), new Network(Model.of(second)));
  }

  static Options within(Options limits, double seconds) {
    return limits.withTimeout(Duration.ofNanos((long) (1e9 * Math.max(0, seconds))));
  }

  private double slice() {
    double part = clock.remaining() / PROOF_PART;
    return Math.max(part, Math.min(2 * part, BRIEF));
  }

  private Extent.Measure measure(
      NetworkPair pair, List<Region> regions, Options limits, double allowed) {
    Options limited =
        within(limits, allowed).withMaxSubproblems(Math.min(limits.maxSubproblems, SUBPROBLEMS));
    Quota half = clock.limited(clock.nanos() - (long) (1e9 * clock.remaining() / 2), clock.jobs());
    return Extent.of(pair, regions, norm, limited, half);
  }

  /** Draws from the regions in turn, unless they outnumber the inputs drawn. */
  private static Supplier<double[]> inputs(NetworkPair pair, List<Region> regions) {
    SplittableRandom random = new SplittableRandom(0);
    AtomicInteger turn = new AtomicInteger();
    return () -> {
      int count = regions.size();
      Region region =
          regions.get(
              count > Trials.INPUTS ? random.nextInt(count) : turn.getAndIncrement() % count);
      return input(
          pair, region, region.boxes.get(random.nextInt(region.boxes.size())).draw(random));
    };
  }

  /** The input to which a point of one of a region's boxes leads. */
  static double[] input(NetworkPair pair, Region region, double[] point) {
    pair.requireInputs("region", region.inputSize());
    return pair.whole.rounded(
        region.prefix == null ? point : new Evaluator(region.prefix.graph()).evaluate(point));
  }
}
