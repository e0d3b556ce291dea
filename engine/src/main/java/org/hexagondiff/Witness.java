package org.hexagondiff;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.ports.WholeInputs;
import org.hexagondiff.property.ResolvedProperty;
import org.hexagondiff.property.ResolvedProperty.Picks;
import org.hexagondiff.search.attack.Runs;
import org.hexagondiff.search.attack.Sample;
import org.jspecify.annotations.Nullable;

/** An input of the region, with what both networks return for it. All tensors are flattened. */
public final class Witness {
  private final double[] input;
  private final double[] first;
  private final double[] second;
  private final Map<String, Double> parameters;
  private final @Nullable ResolvedProperty resolved;

  /** Kept once asked for, since it takes an evaluation of both networks. */
  private Optional<Picks> picks = Optional.empty();

  /** The witness for a point of the box that a prover searched. */
  static Witness of(
      Sample found, @Nullable Prefix prefix, ResolvedProperty resolved, WholeInputs whole) {
    Sample sample = found;
    if (prefix != null) {
      double[] input = prefix.float32(output(prefix.graph(), found.input()));
      sample = new Sample(input, output(resolved.first(), input), output(resolved.second(), input));
    }
    return new Witness(sample, prefix, found.input(), resolved, whole);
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
      WholeInputs whole) {
    this.resolved = resolved;
    parameters = prefix == null ? Map.of() : Collections.unmodifiableMap(prefix.parameters(point));
    input = whole.rounded(sample.input().clone());
    first = sample.first();
    second = sample.second();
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
    return first.clone();
  }

  /** Returns the second network's output. */
  public double[] second() {
    return second.clone();
  }

  /** Returns the first network's label in {@link #row}, or else its class, if top-1 was asked. */
  public Optional<String> firstLabel() {
    return picks().map(Picks::first);
  }

  /** Returns the same of the second network. */
  public Optional<String> secondLabel() {
    return picks().map(Picks::second);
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
    return picks().map(Picks::outputs).orElse(List.of());
  }

  private synchronized Optional<Picks> picks() {
    if (picks.isEmpty() && resolved != null) {
      picks = resolved.picks(input);
    }
    return picks;
  }
}
