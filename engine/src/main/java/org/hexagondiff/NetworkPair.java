package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.NeuronCensus;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.LayerDifferences;

/**
 * Two networks prepared for any number of questions, from any number of threads. It keeps the
 * working memory of its calls, so later ones allocate little.
 */
public final class NetworkPair {
  private final Network first;
  private final Network second;
  private final Pairing real;
  private final Pairing float32;

  private NetworkPair(Network first, Network second) {
    this.first = first;
    this.second = second;
    real = new Pairing(first.graph, second.graph, Arithmetic.REAL);
    float32 = new Pairing(first.graph, second.graph, Arithmetic.FLOAT32);
  }

  /**
   * Matches two networks.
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
    requireSame("inputs", first.inputSize(), second.inputSize());
    requireSame("outputs", first.outputSize(), second.outputSize());
    return new NetworkPair(first, second);
  }

  private static void requireSame(String what, int first, int second) {
    if (first != second) {
      throw new InvalidInputException(
          "the first network has " + first + " " + what + ", but the second has " + second);
    }
  }

  /** Returns whether the neurons have been matched, so that {@link #matching} will not do it. */
  public boolean isMatched() {
    return real.isDone();
  }

  Graph firstGraph() {
    return first.graph;
  }

  Graph secondGraph() {
    return second.graph;
  }

  /** Returns how the neurons were matched. */
  public Matching matching() {
    NeuronCensus census = NeuronCensus.of(real.prover().pair());
    return new Matching(census.shared(), census.paired(), census.unpaired(), census.layers());
  }

  /**
   * Proves the property on the region, or finds a counterexample.
   *
   * @throws InvalidInputException if the region's size is not that of the networks' input
   */
  public Result verify(Region region, Property property, Options options) {
    Violation violation;
    if (property instanceof Property.Epsilon epsilon) {
      violation = distance(epsilon.norm(), epsilon.epsilon());
    } else {
      violation =
          new Violation.TopOne(
              property instanceof Property.ConfidentTop1 top ? top.confidence() : 0);
    }
    Call call = new Call(options);
    return call.run(pairing(options.arithmetic), region::posedTo, cases(region, violation), 0);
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
    return call.run(pairing(arithmetic), prover -> prover, cases(specification), 0);
  }

  /**
   * Narrows the interval that holds the largest difference. The verdict is equivalent once the
   * bound is at most {@code 1 + gap} times the difference found, and unknown if a limit comes
   * first.
   *
   * @throws InvalidInputException if the gap is negative, or the region's size does not fit
   */
  public Result bound(Region region, Norm norm, double gap, Options options) {
    if (!(gap >= 0 && Double.isFinite(gap))) {
      throw new InvalidInputException("the gap must be finite and not negative, not " + gap);
    }
    if (options.part != null) {
      throw new InvalidInputException("only a property can be asked in parts");
    }
    Call call = new Call(options);
    return call.run(
        pairing(options.arithmetic),
        region::posedTo,
        cases(region, distance(norm, Double.POSITIVE_INFINITY)),
        gap);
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
    if (size != first.inputSize()) {
      throw new InvalidInputException(
          "the " + what + " has " + size + " inputs, but the networks have " + first.inputSize());
    }
  }

  List<Case> cases(Specification specification) {
    return specification.cases(first, second);
  }

  private List<Case> cases(Region region, Violation violation) {
    requireInputs("region", region.inputSize());
    List<Case> cases = new ArrayList<>();
    for (Box box : region.boxes) {
      cases.add(new Case(box, violation));
    }
    return cases;
  }

  private static Violation distance(Norm norm, double epsilon) {
    Violation.Metric metric =
        switch (norm) {
          case LINF -> Violation.Metric.LINF;
          case L2 -> Violation.Metric.L2;
          case L1 -> Violation.Metric.L1;
        };
    return new Violation.Distance(metric, epsilon);
  }

  private Pairing pairing(Arithmetic arithmetic) {
    return arithmetic == Arithmetic.REAL ? real : float32;
  }
}
