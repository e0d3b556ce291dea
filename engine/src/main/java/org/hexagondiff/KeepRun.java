package org.hexagondiff;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hexagondiff.Blame.Keep;
import org.hexagondiff.blame.Change;
import org.hexagondiff.blame.KeepSearch;
import org.hexagondiff.blame.Ranking;
import org.hexagondiff.blame.Repairs;
import org.hexagondiff.blame.Splice;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.property.ResolvedProperty;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * Finds the nodes to keep. A counterexample to one repair is an input at which the next must hold.
 */
final class KeepRun {
  /** The evaluations with which each region is attacked before any proof of a repair. */
  private static final int ATTACK = 300;

  /** The graphs that serve some regions. Each sample's token ids make graphs of their own. */
  private record Subject(NetworkPair pair, ResolvedProperty asked, Repairs repairs) {}

  /** Asks the property of one model. */
  private interface Check {
    Result on(Region region, Options limits);
  }

  private final NetworkPair loaded;
  private final Property property;
  private final Options options;
  private final Quota clock;
  private final Function<NetworkPair, @Nullable Splice> splicing;
  private final Splice splice;
  private final Ranking ranking;
  private final Subject ranked;
  private final KeepSearch search;

  /** The regions that share a subject. The ranked ones come first. */
  private final List<List<Region>> groups;

  private final Map<Integer, SoftReference<Subject>> others = new HashMap<>();

  /**
   * @param splicing it gives null once the time is up
   */
  KeepRun(
      NetworkPair loaded,
      List<List<Region>> groups,
      Property property,
      Function<NetworkPair, @Nullable Splice> splicing,
      Splice splice,
      Ranking ranking,
      Options options,
      Quota clock) {
    this.loaded = loaded;
    this.groups = groups;
    this.property = property;
    this.splicing = splicing;
    this.splice = splice;
    this.ranking = ranking;
    this.options = options.withListener(progress -> {});
    this.clock = clock;
    ranked = subject(loaded.at(groups.get(0).get(0)), splice);
    search = new KeepSearch(ranked.repairs, ranking, clock);
  }

  Keep keep() {
    List<String> refuted = null;
    for (List<String> nodes;
        (nodes = search.find()) != null && !nodes.equals(refuted);
        refuted = nodes) {
      if (!holdsAtCentres(nodes)
          || (options.attack && ask(nodes, options.onlyAttacking(ATTACK)) == Verdict.DIFFERENT)) {
        continue;
      }
      Verdict verdict = ask(nodes, options);
      if (verdict != Verdict.DIFFERENT) {
        Keep.Status proved = nodes.isEmpty() ? Keep.Status.UNNEEDED : Keep.Status.PROVED;
        boolean halved =
            !nodes.isEmpty()
                && splice.changes().stream().anyMatch(each -> each.cause() == Change.Cause.FLOAT16);
        List<String> all = halved ? ranked.pair.withLinks(nodes) : nodes;
        return new Keep(
            all.stream().map(splice::nameForConverter).toList(),
            ranked.repairs.bytes(nodes),
            verdict == Verdict.EQUIVALENT ? proved : Keep.Status.MEASURED);
      }
    }
    return new Keep(List.of(), 0, Keep.Status.NOT_FOUND);
  }

  /** However short the time, no sample goes untried. */
  private boolean holdsAtCentres(List<String> nodes) {
    try {
      for (int group = 0; group < groups.size(); group++) {
        Subject subject = subject(group);
        Stream<double[]> centres =
            groups.get(group).stream()
                .map(region -> BlameRun.input(subject.pair, region, region.boxes.get(0).centre()));
        if (!search.holdsAt(subject.repairs, nodes, centres)) {
          return false;
        }
      }
      return true;
    } catch (CancellationException stopped) {
      return false;
    }
  }

  /** Asks about every region in half of the time left, and hands the counterexamples on. */
  private Verdict ask(List<String> nodes, Options limits) {
    double spared = clock.remaining() / 2;
    boolean attacks = limits.onlyEvaluations > 0;
    boolean refuted = false;
    boolean proved = true;
    int later = groups.stream().mapToInt(List::size).sum();
    try {
      for (int group = 0; group < groups.size(); group++) {
        Subject subject = subject(group);
        List<Check> checks = checks(subject, nodes);
        for (Region region : groups.get(group)) {
          later--;
          for (int k = 0; k < checks.size(); k++) {
            if (clock.isOver() || clock.remaining() < spared || (refuted && !attacks)) {
              return refuted ? Verdict.DIFFERENT : Verdict.UNKNOWN;
            }
            // Most proofs need far less than their share, so one may take several.
            double shares = attacks ? 1 : 4;
            int waiting = (later + 1) * checks.size() - k - 1;
            double seconds = (clock.remaining() - spared) * shares / (waiting + shares);
            Result result = checks.get(k).on(region, BlameRun.within(limits, seconds));
            result.counterexample().ifPresent(found -> search.add(subject.repairs, found.input()));
            refuted |= result.verdict() == Verdict.DIFFERENT;
            proved &=
                result.verdict() == Verdict.EQUIVALENT && !result.partial() && !result.evaluated();
          }
        }
      }
    } catch (CancellationException stopped) {
      proved = false;
    }
    return refuted ? Verdict.DIFFERENT : proved ? Verdict.EQUIVALENT : Verdict.UNKNOWN;
  }

  private List<Check> checks(Subject subject, List<String> nodes) {
    if (nodes.isEmpty()) {
      return List.of((region, limits) -> subject.pair.verify(region, property, limits));
    }
    List<Check> checks = new ArrayList<>();
    for (Graph repaired : subject.repairs.repaired(nodes)) {
      NetworkPair both = BlameRun.pair(subject.asked.first(), repaired);
      checks.add(
          (region, limits) ->
              both.verifyAs(subject.asked, region, limits.withArithmetic(Arithmetic.REAL)));
    }
    return checks;
  }

  /** Ends with a {@link CancellationException} if the time is up before the graphs are spliced. */
  private Subject subject(int group) {
    SoftReference<Subject> kept = others.get(group);
    Subject subject = group == 0 ? ranked : kept == null ? null : kept.get();
    if (subject == null) {
      NetworkPair pair = loaded.at(groups.get(group).get(0));
      Splice own = splicing.apply(pair);
      if (own == null) {
        throw new CancellationException();
      }
      subject = subject(pair, own);
      others.put(group, new SoftReference<>(subject));
    }
    return subject;
  }

  private Subject subject(NetworkPair pair, Splice own) {
    ResolvedProperty asked = pair.resolve(property, Arithmetic.REAL);
    return new Subject(
        pair,
        asked,
        new Repairs(own, ranking, asked.first(), asked.violation(), pair.secondIsRewritten()));
  }
}
