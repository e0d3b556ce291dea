package org.hexagondiff;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.Respelling;
import org.hexagondiff.pair.NeuronCensus;
import org.hexagondiff.ports.BatchAxes;
import org.hexagondiff.ports.InputNotes;
import org.hexagondiff.ports.PortAlignment;
import org.hexagondiff.ports.WholeInputs;
import org.hexagondiff.property.ConfidenceCheck;
import org.hexagondiff.property.Float32Check;
import org.hexagondiff.property.PropertyResolver;
import org.hexagondiff.property.Remarks;
import org.hexagondiff.property.ResolvedProperty;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.LayerDifferences;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.Prover;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.attack.Sample;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * Two networks prepared for any number of questions, from any number of threads. It keeps the
 * working memory of its calls, so later ones allocate little.
 *
 * <p>An answer covers all the networks' {@link Network#runtimes}. Networks with the same runtimes
 * run on the same one, and others on any two. Runtimes that disagree share a call's timeout, and
 * each has its limit of subproblems.
 */
public final class NetworkPair {
  private final Model first;
  private final Model second;

  /** Whether the second's ports had to be put in the first's order. */
  private final boolean reordered;

  private final PropertyResolver resolver;
  final WholeInputs whole;
  private final Float32Check float32;
  private final Locator locator;
  private final List<String> inputNotes;

  /** Samples are cut for the first network. Unless it names a batch, the second must agree. */
  private final @Nullable BatchAxes secondAxes;

  private final Prover real;

  /** Top-1 may read other tensors than a distance does, and then has a prover of its own. */
  private final List<Prover> provers = new ArrayList<>();

  /** The last file whose inputs were found to fit, which the next call need not check again. */
  private volatile WeakReference<Specification> fitting = new WeakReference<>(null);

  /** Null unless the question covers runtimes that may disagree. */
  private @Nullable EveryRuntime runtimes;

  /** Null unless the graphs have stand-ins for token ids, and so answer nothing themselves. */
  private @Nullable SamplePairs bySample;

  // The first call of a record's equals costs a short run a tenth of its time.
  @SuppressWarnings("ReferenceEquality")
  private NetworkPair(
      Model first,
      Model given,
      List<String> inputNotes,
      @Nullable BatchAxes secondAxes,
      double @Nullable [] held) {
    this.secondAxes = secondAxes;
    this.inputNotes = inputNotes;
    this.first = first;
    second = PortAlignment.of(first, given);
    reordered = second != given;
    resolver = new PropertyResolver(first, second);
    whole = new WholeInputs(first, second, held);
    float32 = new Float32Check(first, second);
    locator = new Locator(first, second);
    real = prover(first.graph(), second.graph(), Arithmetic.REAL);
  }

  /**
   * Pairs two networks. Their neurons are matched when a call first needs that, within its limits.
   * Several inputs or outputs correspond by name, and else by position; flat tensors run through
   * them in the first's order. A distance is refused where positions alone would pair outputs of
   * one size, or where their layouts clash.
   *
   * @throws InvalidInputException if their inputs or their outputs differ in size
   */
  public static NetworkPair prepare(Network first, Network second) {
    NetworkPair pair = prepare(first, second, first, second, null);
    if (first.standsIn() || second.standsIn()) {
      pair.bySample = new SamplePairs(first, second, pair.second.inputs());
    }
    return pair;
  }

  /**
   * Pairs {@code first} and {@code second}, which are those that were loaded or else theirs for the
   * integers in {@code held}.
   */
  static NetworkPair prepare(
      Network firstLoaded,
      Network secondLoaded,
      Network first,
      Network second,
      double @Nullable [] held) {
    try {
      first.deployment.requireFit(second.deployment);
      second.deployment.requireFit(first.deployment);
      List<String> notes = InputNotes.of(first.model, first.choices, second.model, second.choices);
      BatchAxes axes =
          secondLoaded.batchAxes.mayObjectTo(firstLoaded.batchAxes) ? secondLoaded.batchAxes : null;
      NetworkPair pair = of(first.model, second.model, notes, axes, held);
      if ((first.dependsOnRuntime() && first.deployment.backends().size() > 1)
          || (second.dependsOnRuntime() && second.deployment.backends().size() > 1)) {
        pair.runtimes =
            new EveryRuntime(
                first.deployment, second.deployment, pair, (x, y) -> of(x, y, notes, axes, held));
      }
      return pair;
    } catch (Refusal refusal) {
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
  }

  private static NetworkPair of(
      Model first,
      Model second,
      List<String> notes,
      @Nullable BatchAxes axes,
      double @Nullable [] held) {
    List<Model> models = Respelling.alike(first, second);
    return new NetworkPair(models.get(0), models.get(1), notes, axes, held);
  }

  /** The pair whose graphs answer for a region: this one, unless samples give token ids. */
  NetworkPair at(Region region) {
    requireInputs("region", region.inputSize());
    return bySample == null ? this : bySample.at(region);
  }

  boolean returnsOnlyLabels() {
    return first.compared().isEmpty() || second.compared().isEmpty();
  }

  /** Those of the regions that the pair {@link #at} one of them serves. */
  List<Region> alike(List<Region> regions, Region one) {
    SamplePairs pairs = bySample;
    return pairs == null
        ? regions
        : regions.stream().filter(each -> pairs.agree(each.lower(0), one.lower(0))).toList();
  }

  /** Returns whether the neurons have been matched, so that {@link #matching} will not do it. */
  public boolean isMatched() {
    return matched().isMatched();
  }

  private synchronized Prover matched() {
    return provers.stream()
        .filter(each -> each.isMatched() && each.runtime().isExact())
        .findFirst()
        .orElse(real);
  }

  /** How many calls the heap holds at the same time. */
  long callsAtOnce() {
    return real.callsAtOnce();
  }

  /** Whether the first network's file has no name for a node. */
  boolean isUnnamed(String node) {
    return first.written().isUnnamed(node);
  }

  /** The float16 converter rounds a tensor for any node that is not kept, even for a reshape. */
  List<String> withLinks(List<String> kept) {
    return first.written().withLinks(kept, first.graph());
  }

  /** Whether a runtime may compute either network otherwise than its real function. */
  boolean dependsOnRuntime() {
    return first.dependsOnBackend() || second.dependsOnBackend();
  }

  /** Whether the second network is an ONNX file that a session may rewrite. */
  boolean secondIsRewritten() {
    return second.base() == Backend.STANDARD && second.dependsOnBackend();
  }

  /** Returns how the neurons were matched. */
  public Matching matching() {
    NeuronCensus census = NeuronCensus.of(matched().matching());
    return new Matching(census.shared(), census.paired(), census.unpaired(), census.layers());
  }

  /**
   * Proves the property on the region, or finds a counterexample.
   *
   * @throws InvalidInputException if the region's size is not that of the networks' input, or if it
   *     cannot be told what the property means for them
   */
  public Result verify(Region region, Property property, Options options) {
    if (bySample != null) {
      return at(region).verify(region, property, options);
    }
    return runtimes == null
        ? verifyOwn(region, property, options)
        : runtimes.ask((pair, own) -> pair.verifyOwn(region, property, own), Double.NaN, options);
  }

  private Result verifyOwn(Region region, Property property, Options options) {
    ResolvedProperty resolved = resolve(property, options.arithmetic);
    boolean ranks = !options.arithmeticNamed && !(property instanceof Property.Epsilon);
    ResolvedProperty asRun = ranks ? resolve(property, Arithmetic.FLOAT32) : resolved;
    return answer(request(region, resolved, 0, options), resolved, asRun, options, region.origin);
  }

  /** Asks of these two graphs what was resolved for the first and another. */
  Result verifyAs(ResolvedProperty other, Region region, Options options) {
    ResolvedProperty own =
        new ResolvedProperty(
            first.graph(), second.graph(), other.violation(), other.classes(), other.remarks());
    return answer(request(region, own, 0, options), own, own, options, region.origin);
  }

  ResolvedProperty resolve(Property property, Arithmetic arithmetic) {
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

  private Request request(Region region, ResolvedProperty resolved, double gap, Options options) {
    Quota quota = options.startQuota();
    return options.request(region.prefix, cases(region, resolved.violation()), gap, quota);
  }

  /** Unless the arithmetic is named, a proof is then tried in float32 on {@code asRun}. */
  @SuppressWarnings("ReferenceEquality") // A network's graphs are one object where they are equal.
  private Result answer(
      Request request,
      ResolvedProperty resolved,
      ResolvedProperty asRun,
      Options options,
      double @Nullable [] origin) {
    Prover prover = prover(resolved.first(), resolved.second(), options.arithmetic);
    Outcome outcome;
    try {
      outcome = prover.solve(request);
    } catch (Refusal refusal) {
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
    boolean unbounded = Double.isInfinite(outcome.bound());
    // In float32 any layer may overflow, which only a pass rules out.
    if (outcome.isCutShort()
        && prover.runtime().isExact()
        && request.violation() instanceof Violation.Distance distance) {
      outcome = resolver.ranges().confine(outcome, distance, request.gap());
    }
    // Runs at a point have covered float32, unless it reads other tensors.
    boolean covered =
        outcome.findings().isEvaluated()
            && asRun.first() == resolved.first()
            && asRun.second() == resolved.second();
    Float32Check.Breach breach =
        options.arithmeticNamed || covered ? null : float32.find(asRun, request, outcome);
    outcome = breach == null ? outcome : outcome.brokenByFloat32();
    // A premise is about the whole region, for which an empty part stands.
    boolean proved = outcome.isProved() && (request.routes().isEmpty() || !request.isPartial());
    Remarks remarks =
        proved ? ConfidenceCheck.examined(resolved, prover, request, outcome) : resolved.remarks();
    Prefix prefix = request.prefix();
    for (String note : inputNotes) {
      remarks = remarks.with(note);
    }
    Sample sample = outcome.witness();
    Witness witness = null;
    if (breach != null && !request.violation().measures()) {
      witness = new Witness(breach.sample(), prefix, breach.point(), null, whole, locator);
    } else if (sample != null) {
      witness = Witness.of(sample, prefix, resolved, whole, locator);
    }
    remarks = breach == null ? remarks : remarks.with(breach.note());
    Result result = new Result(request, prover.runtime(), outcome, remarks, witness);
    result.searchLeftNoBound = unbounded;
    if (outcome.ending() == Outcome.Ending.OVERFLOW) {
      result.attribute(Locator.undefined(resolved.first(), resolved.second(), request, origin));
    } else if (result.verdict() != Verdict.DIFFERENT
        && outcome.bound() > 0
        && !request.cases().isEmpty()
        && request.violation() instanceof Violation.Distance distance) {
      double found = result.found().orElse(0);
      resolver.ranges().note(distance, outcome.bound(), found).ifPresent(result::note);
    }
    return result;
  }

  /**
   * Proves that no input satisfies the specification as written (equivalent), or finds one that
   * does (different). It runs in float32 if the specification or the options ask for that. For a
   * query on one network, pair that network with itself.
   *
   * @throws InvalidInputException if the specification's sizes are not those of the networks
   */
  public Result verify(Specification specification, Options options) {
    return runtimes == null
        ? verifyOwn(specification, options)
        : runtimes.ask((pair, own) -> pair.verifyOwn(specification, own), Double.NaN, options);
  }

  private Result verifyOwn(Specification specification, Options options) {
    Quota quota = options.startQuota();
    // Only the second version of the format has types, and so names an arithmetic.
    boolean typed = specification.version() > 1 && options.arithmetic == Arithmetic.REAL;
    Request request = options.request(null, cases(specification), 0, quota);
    Remarks remarks = specification.remarks(first, second, resolver.onNumbers());
    // Each case has its own formula. What they have in common is how differences are reported.
    Violation reported = new Violation.Distance(Violation.Metric.LINF, Double.POSITIVE_INFINITY);
    ResolvedProperty asWritten =
        new ResolvedProperty(first.graph(), second.graph(), reported, null, remarks);
    return answer(
        request,
        asWritten,
        asWritten,
        typed ? options.withArithmetic(specification.arithmetic()) : options,
        null);
  }

  List<Case> cases(Specification specification) {
    if (bySample != null) {
      Refusal refusal = bySample.cannotVary();
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
    requirePositions(specification);
    return narrowed(specification.cases(first, second));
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
    if (bySample != null) {
      return at(region).bound(region, norm, gap, rtol, options);
    }
    if (!(gap >= 0 && Double.isFinite(gap))) {
      throw new InvalidInputException("the gap must be finite and not negative, not " + gap);
    }
    if (options.part != null) {
      throw new InvalidInputException("only a property can be asked in parts");
    }
    return runtimes == null
        ? boundOwn(region, norm, gap, rtol, options)
        : runtimes.ask((pair, own) -> pair.boundOwn(region, norm, gap, rtol, own), gap, options);
  }

  private Result boundOwn(Region region, Norm norm, double gap, double rtol, Options options) {
    ResolvedProperty resolved =
        resolve(new Property.Epsilon(0, norm, rtol), Double.POSITIVE_INFINITY);
    return answer(
        request(region, resolved, gap, options), resolved, resolved, options, region.origin);
  }

  /**
   * Returns the largest difference going into each paired layer, then at the output: as proved in
   * real arithmetic without splitting, and as seen at {@code input}.
   *
   * @throws InvalidInputException if the region's or the input's size does not fit
   */
  public List<Difference> layerDifferences(Region region, double[] input) {
    return layerDifferences(region, input, Options.defaults());
  }

  /**
   * The same within the options' timeout and cancellation. Layers that were not reached have no
   * bound, and the list is empty if not even the matching was.
   *
   * @throws InvalidInputException if the region's or the input's size does not fit
   */
  public List<Difference> layerDifferences(Region region, double[] input, Options options) {
    if (bySample != null) {
      return at(region).layerDifferences(region, input, options);
    }
    requireInputs("region", region.inputSize());
    requireInputs("input", input.length);
    List<Difference> differences = new ArrayList<>();
    for (LayerDifferences.Entry entry :
        real.layerDifferences(region.prefix, region.boxes, input, options.startQuota())) {
      differences.add(
          new Difference(
              entry.name(), Result.ifFinite(entry.found()), Result.ifFinite(entry.bound())));
    }
    return List.copyOf(differences);
  }

  private List<Case> narrowed(List<Case> cases) {
    try {
      return whole.narrowed(cases);
    } catch (Refusal refusal) {
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
  }

  void requireInputs(String what, int size) {
    int inputs = first.graph().inputSize();
    if (size != inputs) {
      throw new InvalidInputException(
          "the " + what + " has " + size + " inputs, but the networks have " + inputs);
    }
  }

  private List<Case> cases(Region region, Violation violation) {
    requireInputs("region", region.inputSize());
    if (secondAxes != null) {
      try {
        secondAxes.require(region.samples);
      } catch (Refusal refusal) {
        throw new InvalidInputException("the second network: " + refusal.getMessage(), refusal);
      }
    }
    if (region.source != null && !fitting.refersTo(region.source)) {
      requirePositions(region.source);
      region.source.requireInputs(first, second);
      fitting = new WeakReference<>(region.source);
    }
    List<Case> cases = new ArrayList<>();
    for (Box box : region.boxes) {
      cases.add(new Case(box, violation));
    }
    return region.prefix == null ? narrowed(cases) : cases;
  }

  private synchronized Prover prover(Graph x, Graph y, Arithmetic arithmetic) {
    RuntimeModel runtime = arithmetic == Arithmetic.REAL ? RuntimeModel.REAL : RuntimeModel.FLOAT32;
    for (Prover known : provers) {
      if (known.isFor(x, y, runtime)) {
        return known;
      }
    }
    Prover made = new Prover(x, y, runtime);
    provers.add(made);
    return made;
  }
}
