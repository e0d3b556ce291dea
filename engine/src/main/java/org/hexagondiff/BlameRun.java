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
import org.hexagondiff.blame.KeepSearch;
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

  /** The evaluations with which each region is attacked before any proof of a repair. */
  private static final int ATTACK = 300;

  /** Asks the property of one model. */
  private interface Check {
    Result on(Region region, Options limits);
  }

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
    Extent.Measure early = alike ? null : measure(loaded, all, options, slice());
    Region furthest = all.get(early == null ? 0 : early.furthest());
    NetworkPair pair = loaded.at(furthest);
    List<Region> regions = loaded.alike(all, furthest);

    // The ranking comes first, since the whole pair may take all the time that there is.
    Trials trials = trials(pair, regions, property);
    Result total = (early == null ? measure(loaded, all, options, slice()) : early).result();
    if (trials == null) {
      return new Blame(total, List.of(), OptionalDouble.empty(), List.of(), Optional.empty());
    }
    boolean likeForLike =
        total.worst().isPresent() && trials.add(List.of(total.worst().get().input()));
    double found = total.found().orElse(0);
    Splice splice = trials.splice();
    Ranking ranking = Ranking.of(trials);
    Optional<Keep> keep =
        property == null
            ? Optional.empty()
            : Optional.of(keep(pair, regions, property, splice, ranking));
    List<Blame.Culprit> culprits = culprits(splice, ranking, regions);
    boolean inReach = culprits.stream().anyMatch(each -> each.bound().isPresent());
    if (total.bound().isEmpty() && (inReach || total.found().isEmpty()) && !clock.isOver()) {
      Result again = measure(loaded, all, options, slice()).result();
      total = again.found().orElse(0) >= found || again.bound().isPresent() ? again : total;
    }
    if (regions.size() < all.size()) {
      total.note(
          "The samples have different integers, so the culprits and any nodes to keep are for the sample that is worst.");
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
    return new Blame(total, culprits, OptionalDouble.of(unexplained), unmatched, keep);
  }

  /** Null if the time is up before every change has been tried at one input. */
  private @Nullable Trials trials(
      NetworkPair pair, List<Region> regions, @Nullable Property property) {
    ResolvedProperty compared = pair.resolve(compared(property), Arithmetic.FLOAT32);
    Splice splice =
        Splice.of(compared.first().withoutRules(), compared.second().withoutRules(), clock);
    if (splice == null) {
      return null;
    }
    Trials trials = new Trials(splice, Violation.Metric.valueOf(norm.name()), clock);
    return trials.draw(inputs(pair, regions)) ? trials : null;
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
  private List<Blame.Culprit> culprits(Splice splice, Ranking ranking, List<Region> regions) {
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
        bound = alone.bound();
        boolean loose = !(bound.orElse(Double.NaN) <= LOOSE * found);
        proving = !loose || allowed < BRIEF || (bound.isPresent() && alone.seconds() < allowed / 2);
      }
      Blame.Kind kind = Blame.Kind.valueOf(change.cause().name());
      double share = sum > 0 ? effect.mean() / sum : 0;
      culprits.add(new Blame.Culprit(kind, change.name(), change.nodes(), share, found, bound));
    }
    return List.copyOf(culprits);
  }

  /** Each counterexample to a repair becomes one more input at which the next must hold. */
  private Keep keep(
      NetworkPair pair, List<Region> regions, Property property, Splice splice, Ranking ranking) {
    ResolvedProperty asked = pair.resolve(property, Arithmetic.REAL);
    KeepSearch search =
        new KeepSearch(
            splice, ranking, asked.first(), asked.violation(), pair.secondIsRewritten(), clock);
    List<String> refuted = null;
    for (List<String> nodes; (nodes = search.find()) != null && !nodes.equals(refuted); ) {
      // However short the time, no sample goes untried.
      Stream<double[]> centres =
          regions.stream().map(region -> input(pair, region, region.boxes.get(0).centre()));
      if (!search.holdsAt(nodes, centres)) {
        refuted = nodes;
        continue;
      }
      List<Check> checks = new ArrayList<>();
      if (nodes.isEmpty()) {
        checks.add((region, limits) -> pair.verify(region, property, limits));
      } else {
        for (Graph repaired : search.repaired(nodes)) {
          NetworkPair both = pair(asked.first(), repaired);
          checks.add(
              (region, limits) ->
                  both.verifyAs(asked, region, limits.withArithmetic(Arithmetic.REAL)));
        }
      }
      Verdict verdict = Verdict.UNKNOWN;
      Options silent = options.withListener(progress -> {});
      if (options.attack) {
        verdict = ask(checks, silent.onlyAttacking(ATTACK), regions, search);
      }
      if (verdict != Verdict.DIFFERENT) {
        verdict = ask(checks, silent, regions, search);
      }
      if (verdict != Verdict.DIFFERENT) {
        boolean proved = verdict == Verdict.EQUIVALENT && regions.size() == all.size();
        Keep.Status status = nodes.isEmpty() ? Keep.Status.UNNEEDED : Keep.Status.PROVED;
        return new Keep(
            nodes.stream().map(splice::nameForConverter).toList(),
            search.bytes(nodes),
            proved ? status : Keep.Status.MEASURED);
      }
      refuted = nodes;
    }
    return new Keep(List.of(), 0, Keep.Status.NOT_FOUND);
  }

  /** Asks about every region in half of the time left, and hands the counterexamples on. */
  private Verdict ask(List<Check> checks, Options limits, List<Region> regions, KeepSearch search) {
    double spared = clock.remaining() / 2;
    Verdict verdict = Verdict.EQUIVALENT;
    int count = regions.size() * checks.size();
    for (int k = 0; k < count; k++) {
      if (clock.isOver() || clock.remaining() < spared) {
        return verdict == Verdict.DIFFERENT ? verdict : Verdict.UNKNOWN;
      }
      // Most proofs need far less than their share, so one may take several.
      double shares = limits.onlyEvaluations > 0 ? 1 : 4;
      double seconds = (clock.remaining() - spared) * shares / (count - k - 1 + shares);
      Result result =
          checks.get(k % checks.size()).on(regions.get(k / checks.size()), within(limits, seconds));
      if (result.verdict() == Verdict.DIFFERENT) {
        result.counterexample().ifPresent(witness -> search.add(witness.input()));
        verdict = Verdict.DIFFERENT;
        if (limits.onlyEvaluations == 0) {
          break;
        }
      } else if (verdict == Verdict.EQUIVALENT) {
        verdict = result.partial() ? Verdict.UNKNOWN : result.verdict();
      }
    }
    return verdict;
  }

  private static NetworkPair pair(Graph first, Graph second) {
    return NetworkPair.prepare(new Network(Model.of(first)), new Network(Model.of(second)));
  }

  private static Options within(Options limits, double seconds) {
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
  private static double[] input(NetworkPair pair, Region region, double[] point) {
    pair.requireInputs("region", region.inputSize());
    return pair.whole.rounded(
        region.prefix == null ? point : new Evaluator(region.prefix.graph()).evaluate(point));
  }
}
