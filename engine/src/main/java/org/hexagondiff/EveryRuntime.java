package org.hexagondiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Deployment;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.Reading;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** Asks a question on each reading of a pair whose runtimes disagree, under one deadline. */
final class EveryRuntime {
  private static final int LEAST_SUBPROBLEMS = 100;

  private final Deployment first;
  private final Deployment second;
  private final BiFunction<Model, Model, NetworkPair> pairing;
  private final Variant opening;
  private @Nullable List<Variant> later;

  /** A reading with its pair, or with why it has none. */
  private record Variant(Reading reading, @Nullable NetworkPair pair, String refusal) {}

  EveryRuntime(
      Deployment first,
      Deployment second,
      NetworkPair own,
      BiFunction<Model, Model, NetworkPair> pairing) {
    this.first = first;
    this.second = second;
    this.pairing = pairing;
    opening = new Variant(Reading.all(first, second).get(0), own, "");
  }

  /** The other readings, without those that repeat an earlier one's two functions. */
  @SuppressWarnings("ReferenceEquality") // Backends that agree have the same object.
  private synchronized List<Variant> later() {
    if (later == null) {
      List<Variant> found = new ArrayList<>();
      List<Model[]> seen = new ArrayList<>();
      for (Reading reading : Reading.all(first, second)) {
        try {
          Model x = first.base().on(reading.first());
          Model y = second.base().on(reading.second());
          if (!seen.isEmpty() && seen.stream().noneMatch(both -> both[0] == x && both[1] == y)) {
            found.add(new Variant(reading, pairing.apply(x, y), ""));
          }
          seen.add(new Model[] {x, y});
        } catch (Refusal refusal) {
          found.add(new Variant(reading, null, String.valueOf(refusal.getMessage())));
        }
      }
      later = found;
    }
    return later;
  }

  /**
   * Goes through the readings until one has a counterexample.
   *
   * @param gap that of a bound, or NaN for a property
   */
  Result ask(BiFunction<NetworkPair, Options, Result> question, double gap, Options given) {
    Quota clock = given.startQuota();
    boolean measures = !Double.isNaN(gap);
    boolean divides = given.mostOpen < Integer.MAX_VALUE;
    // A split of the inputs means the same in every reading, and that of a neuron does not.
    Options options = divides ? given.withNeuronSplits(false) : given;
    List<Variant> variants = new ArrayList<>(List.of(opening));
    if (measures || !opening.reading.standsAlone()) {
      variants.addAll(later());
    }
    boolean complete = measures || !opening.reading.standsAlone();
    List<Result> results = new ArrayList<>();
    for (int k = 0; k < variants.size(); k++) {
      NetworkPair pair = variants.get(k).pair;
      int left = complete ? variants.size() - k : 2;
      Options own = share(options, clock, measures ? left : Math.min(2, left), results, left == 1);
      Result result = pair == null ? results.get(0).unread() : question.apply(pair, own);
      results.add(result);
      boolean ends = result.verdict() == Verdict.DIFFERENT || (divides && !result.open.isEmpty());
      if (!complete && !ends && !clock.isOver()) {
        variants.addAll(later());
        complete = true;
      } else if (!complete && !ends) {
        // There is no time to read the files again.
        variants.add(new Variant(Reading.all(first, second).get(1), null, ""));
        results.add(result.stopped(clock.remaining() > 0 ? Reason.CANCELLED : Reason.TIMEOUT));
        break;
      }
      if (ends) {
        break;
      }
    }
    return joined(variants, results, complete && results.size() == variants.size(), gap, clock);
  }

  /** One reading's part of the time. Only the last can report a bound on them all. */
  private static Options share(
      Options options, Quota clock, int parts, List<Result> earlier, boolean last) {
    Options own =
        options.timeout == null
            ? options
            : options.withTimeout(Duration.ofNanos((long) (1e9 * clock.remaining() / parts)));
    for (Result result : earlier) {
      if (options.timeout == null && result.verdict() == Verdict.UNKNOWN) {
        // No proof can follow, and nothing else would end this search.
        long effort = Math.max(LEAST_SUBPROBLEMS, result.subproblems());
        own = own.withMaxSubproblems(Math.min(own.maxSubproblems, effort));
      }
    }
    Consumer<Progress> listener = options.listener;
    if (listener == null) {
      return own;
    }
    List<Progress> before = earlier.stream().map(result -> result.totals).toList();
    return own.withListener(now -> listener.accept(now.after(before, last, clock.seconds())));
  }

  private Result joined(
      List<Variant> variants, List<Result> results, boolean all, double gap, Quota clock) {
    int worst = 0;
    for (int k = 1; k < results.size(); k++) {
      worst = isWorse(results.get(k), results.get(worst), !Double.isNaN(gap)) ? k : worst;
    }
    Result lead = results.get(worst);
    Variant variant = variants.get(worst);
    List<Reading> settled = new ArrayList<>();
    for (int k = 0; k < results.size(); k++) {
      if (k != worst && results.get(k).verdict() == Verdict.EQUIVALENT) {
        settled.add(variants.get(k).reading);
      }
    }
    OptionalDouble openingBound = results.get(0).bound();
    boolean further = isClearlyFurther(lead, results.get(0));
    boolean singlesOut =
        Double.isNaN(gap)
            ? lead.verdict() != Verdict.EQUIVALENT
            : worst > 0 && (!lead.bound().equals(openingBound) || further);
    lead.join(results, all, gap, clock.seconds());
    if (singlesOut && (worst > 0 || !settled.isEmpty() || lead.verdict() == Verdict.DIFFERENT)) {
      explain(lead, variant, worst > 0, settled, Double.isNaN(gap), further);
    }
    return lead;
  }

  private static boolean isWorse(Result result, Result than, boolean measures) {
    if (measures && than.reason().orElse(null) != Reason.FLOAT32) {
      double far = Double.POSITIVE_INFINITY;
      if (isClearlyFurther(result, than)) {
        return true;
      }
      return result.reason().orElse(null) == Reason.FLOAT32
          || result.bound().orElse(far) > than.bound().orElse(far);
    }
    return result.verdict() == Verdict.DIFFERENT
        || (than.verdict() == Verdict.EQUIVALENT
            && (result.verdict() == Verdict.UNKNOWN || (than.vacuous() && !result.vacuous())));
  }

  /**
   * Where the bounds do not, the differences found tell. Tipped roundings alone move them a little.
   */
  private static boolean isClearlyFurther(Result result, Result than) {
    return result.bound().equals(than.bound())
        && result.found().orElse(0) > 1.5 * than.found().orElse(Double.POSITIVE_INFINITY);
  }

  /** Says on which runtime the answer is worst, and what that runtime does. */
  private void explain(
      Result result,
      Variant variant,
      boolean departs,
      List<Reading> settled,
      boolean property,
      boolean isFound) {
    Reading reading = variant.reading;
    Departure departure =
        departs && variant.pair != null
            ? reading.departure(first.base(), second.base(), basis(reading, settled))
            : null;
    StringBuilder note = new StringBuilder();
    if (property && !settled.isEmpty()) {
      List<String> titles = settled.stream().map(Reading::title).toList();
      String holding = String.join(" and for ", titles);
      if (reading.title().contains("VNNI")) {
        holding = holding.replaceAll("onnxruntime(?! without)", "onnxruntime with VNNI");
      }
      note.append("The property holds for ").append(holding).append(". ");
    }
    note.append(
            result.verdict() == Verdict.DIFFERENT
                ? "The counterexample is for "
                : property
                    ? "It is not proved for "
                    : isFound
                        ? "The difference found is largest for "
                        : result.bound().isEmpty()
                            ? "There is no bound for "
                            : "The bound is largest for ")
        .append(reading.title());
    if (departure != null) {
      note.append(", which at node '").append(departure.node()).append("' ");
      note.append(departure.cause());
    }
    note.append(variant.refusal.isEmpty() ? "." : ": " + variant.refusal + ".");
    String cure = departure == null ? null : departure.cure();
    note.append(cure == null ? "" : " To avoid that, " + cure + ".");
    if (!departs && settled.isEmpty()) {
      note.append(" Other runtimes may give other outputs, and were not asked.");
    }
    Reading narrower = settled.stream().filter(Reading::standsAlone).findFirst().orElse(null);
    result.attribute(
        new RuntimeFinding(
            InferenceRuntime.of(reading.first()),
            InferenceRuntime.of(reading.second()),
            Optional.ofNullable(departure).map(Departure::node),
            Optional.ofNullable(departure).map(Departure::cause),
            Optional.ofNullable(cure),
            narrower == null
                ? List.of()
                : List.of(
                    InferenceRuntime.of(narrower.first()), InferenceRuntime.of(narrower.second()))),
        note.toString());
  }

  /** The reading to tell another from: the last that was settled, or else the first. */
  private Reading basis(Reading reading, List<Reading> settled) {
    Reading basis = opening.reading;
    for (Reading earlier : settled) {
      basis = earlier.second() == reading.second().parent ? earlier : basis;
    }
    return basis;
  }
}
