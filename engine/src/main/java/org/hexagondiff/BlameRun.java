package org.hexagondiff;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.hexagondiff.Blame.Culprit;
import org.hexagondiff.blame.Change;
import org.hexagondiff.blame.Restoration;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.model.Model;
import org.hexagondiff.query.Box;

/** Works out a {@link Blame}: the whole difference, then the ranking, then a proof for each. */
final class BlameRun {
  /** Inputs are tried so many at a time; the first lot also decides what is restored. */
  private static final int LOT = 4;

  private static final int LOTS = 16;

  /** A few splits tighten a bound most. The figures rank, and need not meet. */
  private static final int SUBPROBLEMS = 32;

  /** A proof may take this part of the time that is left, so that the worst culprits get one. */
  private static final int PROOF_PART = 4;

  private final long started = System.nanoTime();
  private final NetworkPair pair;
  private final List<Region> regions;
  private final Norm norm;
  private final Options options;
  private final double seconds;
  private final SplittableRandom random = new SplittableRandom(0);
  private int drawn;

  /** What one change was seen to cause alone. */
  private static final class Effect {
    final Change change;
    double sum;
    double largest;

    Effect(Change change) {
      this.change = change;
    }
  }

  /** A question on all the regions, with the answer for the worst. */
  private record Measure(Survey survey, Result worst) {}

  BlameRun(NetworkPair pair, List<Region> regions, Norm norm, Options options) {
    this.pair = pair;
    this.regions = regions;
    this.norm = norm;
    this.options = options;
    Duration timeout = options.timeout == null ? Question.HowFar.DEFAULT_TIMEOUT : options.timeout;
    seconds = timeout.getSeconds() + timeout.getNano() / 1e9;
  }

  Blame run() {
    Result total = measure(pair, seconds / PROOF_PART, options).worst();
    List<double[]> inputs = new ArrayList<>();
    total.worst().ifPresent(worst -> inputs.add(worst.input()));
    draw(inputs);
    Graph first = pair.firstGraph();
    Restoration restoration = new Restoration(first, pair.secondGraph(), inputs, () -> isPast(0.7));
    Graph restored = restoration.restored();
    List<Effect> effects = restoration.changes().stream().map(Effect::new).toList();
    double unexplained = 0;
    for (int lot = 0; lot == 0 || (lot < LOTS && !isPast(0.5)); lot++) {
      List<double[]> reference = Restoration.outputs(restored, inputs);
      for (double distance : distances(first, inputs, reference)) {
        unexplained = Math.max(unexplained, distance);
      }
      for (Effect effect : effects) {
        if (isPast(1)) {
          return new Blame(total, List.of(), OptionalDouble.empty(), List.of());
        }
        for (double distance : distances(restoration.withOnly(effect.change), inputs, reference)) {
          effect.sum += distance;
          effect.largest = Math.max(effect.largest, distance);
        }
      }
      inputs.clear();
      draw(inputs);
    }
    List<Culprit> culprits = culprits(restoration, effects);
    if (total.bound().isEmpty() && !isPast(1)) {
      Result again = measure(pair, seconds - elapsed(), options).worst();
      total = again.bound().isPresent() ? again : total;
    }
    return new Blame(total, culprits, OptionalDouble.of(unexplained), restoration.unmatched());
  }

  private List<Culprit> culprits(Restoration restoration, List<Effect> effects) {
    List<Effect> ranked = new ArrayList<>(effects);
    ranked.sort(Comparator.comparingDouble(effect -> -effect.sum));
    double sum = ranked.stream().mapToDouble(effect -> effect.sum).sum();
    Network restored = network(restoration.restored());
    Options quiet = options.withListener(progress -> {}).withArithmetic(Arithmetic.REAL);
    List<Culprit> culprits = new ArrayList<>();
    for (Effect effect : ranked) {
      Change change = effect.change;
      double found = effect.largest;
      OptionalDouble bound = OptionalDouble.empty();
      if (!isPast(1)) {
        NetworkPair alone =
            NetworkPair.prepareOnDemand(restored, network(restoration.withOnly(change)));
        int part = Math.min(PROOF_PART, ranked.size() - culprits.size());
        Survey survey = measure(alone, (seconds - elapsed()) / part, quiet).survey();
        found = Math.max(found, survey.found().orElse(0));
        bound = survey.bound();
      }
      culprits.add(
          new Culprit(
              Blame.Kind.valueOf(change.cause().name()),
              change.name(),
              restoration.node(change),
              sum > 0 ? effect.sum / sum : 0,
              found,
              bound));
    }
    return List.copyOf(culprits);
  }

  private static Network network(Graph graph) {
    return new Network(Model.of(graph));
  }

  private Measure measure(NetworkPair networks, double allowed, Options base) {
    double each = Math.max(0, allowed) / Math.max(1, regions.size());
    Options limited =
        base.withTimeout(Duration.ofNanos((long) (1e9 * each)))
            .withMaxSubproblems(Math.min(base.maxSubproblems, SUBPROBLEMS));
    Question question = new Question.HowFar(norm, Question.HowFar.DEFAULT_GAP);
    Survey survey = Survey.run(networks, question, regions, limited, (index, answer) -> {});
    return new Measure(
        survey,
        survey
            .worst()
            .map(entry -> entry.answer().result())
            .orElseGet(() -> question.ask(networks, regions.get(0), limited)));
  }

  /** Fills a lot with random inputs, taking the regions in turn. */
  private void draw(List<double[]> inputs) {
    while (inputs.size() < LOT) {
      int turn = drawn++;
      Region region =
          regions.get(
              regions.size() > LOT * LOTS ? random.nextInt(regions.size()) : turn % regions.size());
      Box box = region.boxes.get(random.nextInt(region.boxes.size()));
      double[] point = new double[box.size()];
      for (int i = 0; i < point.length; i++) {
        double share = random.nextDouble();
        double value = (1 - share) * box.lower()[i] + share * box.upper()[i];
        point[i] = Math.max(box.lower()[i], Math.min(box.upper()[i], value));
      }
      inputs.add(
          region.prefix == null ? point : new Evaluator(region.prefix.graph()).evaluate(point));
    }
  }

  /** An overflow counts as a huge difference, and not as none. */
  private double[] distances(Graph graph, List<double[]> inputs, List<double[]> reference) {
    List<double[]> outputs = Restoration.outputs(graph, inputs);
    double[] distances = new double[inputs.size()];
    for (int k = 0; k < distances.length; k++) {
      for (int j = 0; j < outputs.get(k).length; j++) {
        double apart = Math.abs(outputs.get(k)[j] - reference.get(k)[j]);
        apart = Double.isFinite(apart) ? apart : Float.MAX_VALUE;
        distances[k] =
            switch (norm) {
              case LINF -> Math.max(distances[k], apart);
              case L2 -> Math.hypot(distances[k], apart);
              case L1 -> distances[k] + apart;
            };
      }
    }
    return distances;
  }

  private double elapsed() {
    return (System.nanoTime() - started) / 1e9;
  }

  /** Whether this share of the time has gone, or the call is cancelled. */
  private boolean isPast(double share) {
    return elapsed() >= share * seconds
        || Thread.currentThread().isInterrupted()
        || (options.cancellation != null && options.cancellation.isCancelled());
  }
}
