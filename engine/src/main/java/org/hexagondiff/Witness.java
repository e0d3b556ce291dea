package org.hexagondiff;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.ports.WholeInputs;
import org.hexagondiff.property.ResolvedProperty;
import org.hexagondiff.property.ResolvedProperty.Picks;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Runs;
import org.hexagondiff.search.attack.Sample;
import org.jspecify.annotations.Nullable;

/** An input of the region, with what both networks return for it. All tensors are flattened. */
public final class Witness {
  private final double[] input;
  private final Supplier<Sample> run;
  private final Map<String, Double> parameters;
  private final @Nullable ResolvedProperty resolved;
  private final Locator locator;

  /** Kept once asked for, since it takes an evaluation of both networks. */
  private Optional<Picks> picks = Optional.empty();

  private @Nullable Sample outputs;
  private @Nullable List<Score> scores;

  /** The witness for a point of the box that a prover searched. */
  static Witness of(
      Sample found,
      @Nullable Prefix prefix,
      ResolvedProperty resolved,
      WholeInputs whole,
      Locator locator) {
    if (prefix == null) {
      return new Witness(found, null, found.input(), resolved, whole, locator);
    }
    double[] input = prefix.float32(output(prefix.graph(), found.input()));
    Supplier<Sample> run =
        () -> new Sample(input, output(resolved.first(), input), output(resolved.second(), input));
    return new Witness(input, run, prefix, found.input(), resolved, whole, locator);
  }

  private static double[] output(Graph graph, double[] input) {
    return Runs.shown(graph, input, graph.output()).values();
  }

  /** For the networks' own input and outputs, to which this point of the box leads. */
  Witness(
      Sample sample,
      @Nullable Prefix prefix,
      double[] point,
      @Nullable ResolvedProperty resolved,
      WholeInputs whole,
      Locator locator) {
    this(sample.input(), () -> sample, prefix, point, resolved, whole, locator);
  }

  private Witness(
      double[] input,
      Supplier<Sample> run,
      @Nullable Prefix prefix,
      double[] point,
      @Nullable ResolvedProperty resolved,
      WholeInputs whole,
      Locator locator) {
    this.run = run;
    this.locator = locator;
    this.resolved = resolved;
    parameters = prefix == null ? Map.of() : Collections.unmodifiableMap(prefix.parameters(point));
    this.input = whole.rounded(input.clone());
  }

  /** Most witnesses are never shown, and a large quantised model takes seconds to run exactly. */
  private synchronized Sample outputs() {
    if (outputs == null) {
      outputs = run.get();
    }
    return outputs;
  }

  /** Returns the input. Each value is a float32 wherever the region holds one. */
  public double[] input() {
    return input.clone();
  }

  /**
   * Returns the value of each of {@link Region#parameters}, in order. The input is the float32
   * nearest to where they lead, and the outputs are those of the input.
   */
  public Map<String, Double> parameters() {
    return parameters;
  }

  /** Returns the first network's output. */
  public double[] first() {
    return outputs().first().clone();
  }

  /** Returns the second network's output. */
  public double[] second() {
    return outputs().second().clone();
  }

  /** Returns the first network's label in {@link #row}, or else its class, if top-1 was asked. */
  public Optional<String> firstLabel() {
    return picks().map(picked -> picked.classes().first().get(picked.first()));
  }

  /** Returns the same of the second network. */
  public Optional<String> secondLabel() {
    return picks().map(picked -> picked.classes().second().get(picked.second()));
  }

  /**
   * Returns the row or pixel that changes its class, or else comes closest to that: its index along
   * each axis of the scores but that of the classes. Empty unless top-1 was asked of several rows.
   */
  public List<Integer> row() {
    return picks().map(Picks::row).orElse(List.of());
  }

  /**
   * Returns where each class's score of that row lies in {@link #first} and {@link #second}. Empty
   * unless top-1 was asked and the outputs are the scores.
   */
  public List<Integer> rowOutputs() {
    return picks()
        .filter(picked -> areOutputs(picked.classes().firstScores()))
        .map(Picks::scores)
        .orElse(List.of());
  }

  private static boolean areOutputs(Graph scores) {
    return scores.logits() == scores.output();
  }

  /**
   * Returns each class's scores in that row, also where the models return only a label. Empty
   * unless top-1 was asked.
   */
  public synchronized List<Score> scores() {
    if (scores == null) {
      scores = picks().map(this::scores).orElse(List.of());
    }
    return scores;
  }

  /** The classes are in the first's order, and those that only the second has come last. */
  private List<Score> scores(Picks picked) {
    ResolvedProperty.Classes classes = picked.classes();
    double[] xs = scores(classes.firstScores(), outputs().first());
    double[] ys = scores(classes.secondScores(), outputs().second());
    List<Integer> at = picked.scores();
    List<Score> all = new ArrayList<>();
    BitSet met = new BitSet();
    for (int k = 0; k < at.size(); k++) {
      String label = classes.first().get(k);
      int own = label.equals(classes.second().get(k)) ? k : classes.second().indexOf(label);
      double y = own < 0 ? Double.NaN : ys[at.get(own)];
      all.add(new Score(label, xs[at.get(k)], y, k == picked.first(), own == picked.second()));
      met.set(own < 0 ? at.size() : own);
    }
    for (int k = met.nextClearBit(0); k < at.size(); k = met.nextClearBit(k + 1)) {
      all.add(
          new Score(
              classes.second().get(k), Double.NaN, ys[at.get(k)], false, k == picked.second()));
    }
    return List.copyOf(all);
  }

  private double[] scores(Graph graph, double[] outputs) {
    return areOutputs(graph) ? outputs : Runs.shown(graph, input, graph.logits()).values();
  }

  /**
   * Returns the output tensor and the index of a place in {@link #first}, as the first model has
   * them.
   */
  public Element output(int flat) {
    return locator.output(flat);
  }

  /** Returns the output at which the networks are furthest apart, beyond any relative tolerance. */
  public Element furthest() {
    double rtol =
        resolved != null && resolved.violation() instanceof Violation.Distance distance
            ? distance.rtol()
            : 0;
    double[] first = outputs().first();
    double[] second = outputs().second();
    int furthest = 0;
    double most = Double.NEGATIVE_INFINITY;
    for (int j = 0; j < first.length; j++) {
      double excess = Math.abs(second[j] - first[j]) - rtol * Math.abs(first[j]);
      if (excess > most) {
        most = excess;
        furthest = j;
      }
    }
    return output(furthest);
  }

  /**
   * Finds where the models part at this input, on the way to the {@link #furthest} output or, for
   * top-1, to the scores. That takes a run of each model and, once for a pair, a {@link Diff}.
   *
   * @param limits of which the timeout and the cancellation count
   * @return nothing if the limits or the heap do not suffice, or no layer shows a difference
   */
  public Optional<Parting> parting(Options limits) {
    ResolvedProperty.Classes classes = resolved == null ? null : resolved.classes();
    return classes == null
        ? locator.toOutput(furthest().flat(), input, limits.startQuota())
        : locator.toScores(
            classes.firstScores(), classes.secondScores(), input, limits.startQuota());
  }

  private synchronized Optional<Picks> picks() {
    if (picks.isEmpty() && resolved != null) {
      picks = resolved.picks(input);
    }
    return picks;
  }
}
