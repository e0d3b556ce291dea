package org.hexagondiff;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.Respelling;
import org.hexagondiff.pair.NeuronCensus;
import org.hexagondiff.property.ConfidenceCheck;
import org.hexagondiff.property.PropertyResolver;
import org.hexagondiff.property.Remarks;
import org.hexagondiff.property.ResolvedProperty;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.LayerDifferences;

/**
 * Two networks prepared for any number of questions, from any number of threads. It keeps the
 * working memory of its calls, so later ones allocate little.
 */
public final class NetworkPair {
  /** The least effort that a side question gets. */
  private static final int SIDE_SUBPROBLEMS = 500;

  private static final double SIDE_SECONDS = 2;

  private final Model first;
  private final Model second;

  /** Whether the second's ports had to be put in the first's order. */
  private final boolean reordered;

  private final PropertyResolver resolver;
  private final WholeInputs whole;
  private final Pairing real;

  /** Top-1 may read other tensors than a distance does, and then has a pairing of its own. */
  private final List<Pairing> pairings = new ArrayList<>();

  /** The last file whose inputs were found to fit, which the next call need not check again. */
  private volatile WeakReference<Specification> fitting = new WeakReference<>(null);

  // The first call of a record's equals costs a short run a tenth of its time.
  @SuppressWarnings("ReferenceEquality")
  private NetworkPair(Model first, Model given) {
    this.first = first;
    second = PortAlignment.of(first, given);
    reordered = second != given;
    resolver = new PropertyResolver(first, second);
    whole = new WholeInputs(first, second);
    real = pairing(first.graph(), second.graph(), Arithmetic.REAL);
  }

  /**
   * Matches two networks. Several inputs or outputs correspond by name if both have the same names,
   * and else by position; flat tensors run through them in the first's order.
   *
   * @throws InvalidInputException if their inputs or their outputs differ in size
   */
  public static NetworkPair prepare(Network first, Network second) {
    NetworkPair pair = prepareOnDemand(first, second);
    pair.real.prover();
    return pair;
  }

  /**
   * The same, but leaves the matching to the first call, whose timeout and cancellation cover it.
   * If it is stopped, the next call begins it anew.
   *
   * @throws InvalidInputException if their inputs or their outputs differ in size
   */
  public static NetworkPair prepareOnDemand(Network first, Network second) {
    List<Model> models = Respelling.alike(first.model, second.model);
    return new NetworkPair(models.get(0), models.get(1));
  }

  /** Returns whether the neurons have been matched, so that {@link #matching} will not do it. */
  public boolean isMatched() {
    return matched().isDone();
  }

  private synchronized Pairing matched() {
    return pairings.stream()
        .filter(each -> each.isDone() && !each.float32)
        .findFirst()
        .orElse(real);
  }

  Graph firstGraph() {
    return first.graph();
  }

  Graph secondGraph() {
    return second.graph();
  }

  /** Returns how the neurons were matched. */
  public Matching matching() {
    NeuronCensus census = NeuronCensus.of(matched().prover().pair());
    return new Matching(census.shared(), census.paired(), census.unpaired(), census.layers());
  }

  /**
   * Proves the property on the region, or finds a counterexample.
   *
   * @throws InvalidInputException if the region's size is not that of the networks' input, or if it
   *     cannot be told what the property means for them
   */
  public Result verify(Region region, Property property, Options options) {
    return answer(region, resolve(property, options.arithmetic), 0, options);
  }

  private ResolvedProperty resolve(Property property, Arithmetic arithmetic) {
    if (property instanceof Property.Epsilon epsilon) {
      return resolve(epsilon, epsilon.epsilon());
    }
    boolean real = arithmetic == Arithmetic.REAL;
    try {
      return property instanceof Property.ConfidentTop1 top
          ? resolver.topOne(top.confidence(), scale(top.scores()), top.classAxis(), real)
          : resolver.topOne(0, Head.Scale.UNKNOWN, property.classAxis(), real);
    } catch (Refusal refusal) {
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
  }

  private static Head.Scale scale(Scores scores) {
    return scores == Scores.INFERRED ? Head.Scale.UNKNOWN : Head.Scale.valueOf(scores.name());
  }

  /** The distance that the property measures, against any limit. */
  private ResolvedProperty resolve(Property.Epsilon property, double limit) {
    Violation.Metric metric = Violation.Metric.valueOf(property.norm().name());
    try {
      return resolver.distance(new Violation.Distance(metric, limit, property.rtol()));
    } catch (Refusal refusal) {
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
  }

  /** Whether there is a premise, and the call is about the whole region or stands for it. */
  private static boolean hasPremise(ResolvedProperty resolved, Options options) {
    return resolved.violation() instanceof Violation.TopOne top
        && top.confidence() > 0
        && (options.part == null || options.part.routes.isEmpty())
        && options.onlyEvaluations == 0;
  }

  /** The options for a side question, which may cost about as much as the proof did. */
  private static Options limited(Options options, Result proof) {
    double seconds = Math.max(SIDE_SECONDS, 2 * proof.seconds());
    if (options.timeout != null) {
      double allowed = options.timeout.getSeconds() + options.timeout.getNano() / 1e9;
      seconds = Math.max(0, Math.min(seconds, allowed - proof.seconds()));
    }
    Options whole = options.withListener(progress -> {});
    whole.part = null;
    return whole
        .withTimeout(Duration.ofNanos((long) (seconds * 1e9)))
        .withMaxSubproblems(Math.max(SIDE_SUBPROBLEMS, proof.subproblems()));
  }

  private Result answer(Region region, ResolvedProperty resolved, double gap, Options options) {
    Call call = new Call(options);
    List<Case> cases = cases(region, resolved.violation());
    Pairing pairing = pairing(resolved.first(), resolved.second(), options.arithmetic);
    Result result = call.run(pairing, region::posedTo, cases, gap);
    Remarks remarks = resolved.remarks();
    if (result.verdict() == Verdict.EQUIVALENT && hasPremise(resolved, options)) {
      Options limited = limited(options, result);
      Function<Violation, Optional<Boolean>> search =
          met -> {
            Verdict verdict =
                new Call(limited).run(pairing, region::posedTo, cases(region, met), 0).verdict();
            return verdict == Verdict.UNKNOWN
                ? Optional.empty()
                : Optional.of(verdict == Verdict.DIFFERENT);
          };
      Graph posed = region.posedTo(pairing.prover()).first();
      remarks = ConfidenceCheck.examined(resolved, posed, region.boxes, search);
    }
    return new Result(
        result,
        remarks,
        result.worst().map(worst -> whole.rounded(worst).of(resolved)).orElse(null));
  }

  /**
   * Proves that no input satisfies the specification as written (equivalent), or finds one that
   * does (different). It runs in float32 if the specification or the options ask for that. For a
   * query on one network, pair that network with itself.
   *
   * @throws InvalidInputException if the specification's sizes are not those of the networks
   */
  public Result verify(Specification specification, Options options) {
    Call call = new Call(options);
    Arithmetic arithmetic =
        options.arithmetic == Arithmetic.REAL ? specification.arithmetic() : options.arithmetic;
    List<Case> cases = cases(specification);
    Result result =
        call.run(pairing(first.graph(), second.graph(), arithmetic), prover -> prover, cases, 0);
    Remarks remarks = specification.remarks(resolver.onNumbers());
    return new Result(result, remarks, result.worst().map(whole::rounded).orElse(null));
  }

  List<Case> cases(Specification specification) {
    requirePositions(specification);
    return whole.narrowed(specification.cases(first, second));
  }

  private void requirePositions(Specification specification) {
    if (reordered && specification.networkCount() == 2) {
      throw new InvalidInputException(
          "a query on two networks matches tensors by position, but these models list the same"
              + " names in different orders");
    }
  }

  /**
   * Narrows the interval that holds the largest difference. The verdict is equivalent once the
   * bound is at most {@code 1 + gap} times the difference found, and unknown if a limit comes
   * first.
   *
   * @throws InvalidInputException if the gap is negative, or the region's size does not fit
   */
  public Result bound(Region region, Norm norm, double gap, Options options) {
    return bound(region, norm, gap, 0, options);
  }

  /**
   * The same for the least epsilon with which {@link Property#allClose} holds.
   *
   * @throws InvalidInputException also if {@code rtol} is negative, or positive in another norm
   *     than the maximum
   */
  public Result bound(Region region, Norm norm, double gap, double rtol, Options options) {
    if (!(gap >= 0 && Double.isFinite(gap))) {
      throw new InvalidInputException("the gap must be finite and not negative, not " + gap);
    }
    if (options.part != null) {
      throw new InvalidInputException("only a property can be asked in parts");
    }
    ResolvedProperty resolved =
        resolve(new Property.Epsilon(0, norm, rtol), Double.POSITIVE_INFINITY);
    return answer(region, resolved, gap, options);
  }

  /**
   * Returns the largest difference going into each paired layer, then at the output: as proved in
   * real arithmetic without splitting, and as seen at {@code input}.
   *
   * @throws InvalidInputException if the region's or the input's size does not fit
   */
  public List<Difference> layerDifferences(Region region, double[] input) {
    requireInputs("region", region.inputSize());
    requireInputs("input", input.length);
    List<Difference> differences = new ArrayList<>();
    for (LayerDifferences.Entry entry :
        region.posedTo(real.prover()).layerDifferences(region.boxes, input)) {
      differences.add(
          new Difference(entry.name(), Call.ifFinite(entry.found()), Call.ifFinite(entry.bound())));
    }
    return List.copyOf(differences);
  }

  private void requireInputs(String what, int size) {
    int inputs = first.graph().inputSize();
    if (size != inputs) {
      throw new InvalidInputException(
          "the " + what + " has " + size + " inputs, but the networks have " + inputs);
    }
  }

  private List<Case> cases(Region region, Violation violation) {
    requireInputs("region", region.inputSize());
    if (region.source != null && !fitting.refersTo(region.source)) {
      requirePositions(region.source);
      region.source.requireInputs(first, second);
      fitting = new WeakReference<>(region.source);
    }
    List<Case> cases = new ArrayList<>();
    for (Box box : region.boxes) {
      cases.add(new Case(box, violation));
    }
    return region.prefix == null ? whole.narrowed(cases) : cases;
  }

  private synchronized Pairing pairing(Graph x, Graph y, Arithmetic arithmetic) {
    for (Pairing known : pairings) {
      if (known.isFor(x, y, arithmetic)) {
        return known;
      }
    }
    Pairing made = new Pairing(x, y, arithmetic);
    pairings.add(made);
    return made;
  }
}
