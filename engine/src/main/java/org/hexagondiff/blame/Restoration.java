package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.hexagondiff.blame.Repair.Edit;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;

/**
 * The second network with everything undone that sets it apart from the first, as far as that can
 * be told. Each change can then be put back by itself.
 */
public final class Restoration {
  private static final int ROUNDS = 3;

  /** Changes to the misfit below this share are the rounding of doubles. */
  private static final double NOISE = 1e-6;

  private final Graph second;
  private final RepairCandidates candidates;
  private List<Repair> made;

  /** Keeps the repairs that bring the networks nearer at these inputs, trying each in turn. */
  Restoration(Graph first, Graph second, List<double[]> inputs, BooleanSupplier stop) {
    this.second = second;
    candidates = new RepairCandidates(first, second);
    made = candidates.repairs.stream().filter(Repair::likely).toList();
    List<double[]> wanted = outputs(first, inputs);
    double floor = 1e-24 * wanted.stream().flatMapToDouble(Arrays::stream).map(x -> x * x).sum();
    double misfit = misfit(inputs, wanted);
    boolean improved = true;
    for (int round = 0; improved && round < ROUNDS; round++) {
      improved = false;
      for (List<Repair> trial : trials()) {
        List<Repair> before = made;
        boolean wasMade = before.containsAll(trial);
        if (stop.getAsBoolean() || (wasMade && misfit <= floor)) {
          continue;
        }
        made = new ArrayList<>(before);
        made.removeAll(trial);
        made.addAll(wasMade ? List.of() : trial);
        double tried = misfit(inputs, wanted);
        boolean better = tried < misfit * (wasMade ? 0.5 : 1 - NOISE) - floor;
        // A clip that makes no difference here still belongs to its quantiser.
        boolean harmless = !wasMade && tried <= misfit * (1 + NOISE) + floor;
        if (better || (harmless && trial.get(0).edit() == Edit.UNCLIP)) {
          misfit = tried;
          improved |= better;
        } else {
          made = before;
        }
      }
    }
  }

  /** A stored tensor that serves many layers, as in a recurrence, may only help in all at once. */
  private Collection<List<Repair>> trials() {
    Map<List<?>, List<Repair>> trials = new LinkedHashMap<>();
    for (Repair repair : candidates.repairs) {
      boolean stored = repair.change().cause() == Change.Cause.WEIGHTS;
      List<?> key = List.of(repair.edit(), stored ? repair.change() : repair.tensor());
      trials.computeIfAbsent(key, first -> new ArrayList<>()).add(repair);
    }
    return trials.values();
  }

  private double misfit(List<double[]> inputs, List<double[]> wanted) {
    List<double[]> outputs = outputs(restored(), inputs);
    double sum = 0;
    for (int k = 0; k < inputs.size(); k++) {
      for (int j = 0; j < wanted.get(k).length; j++) {
        double apart = outputs.get(k)[j] - wanted.get(k)[j];
        sum += apart * apart;
      }
    }
    return Double.isNaN(sum) ? Double.POSITIVE_INFINITY : sum;
  }

  /** What a graph gives for each input. */
  static List<double[]> outputs(Graph graph, List<double[]> inputs) {
    Evaluator evaluator = new Evaluator(graph);
    return inputs.stream().map(input -> evaluator.evaluate(input).clone()).toList();
  }

  public Graph restored() {
    return Repair.apply(second, made);
  }

  /** The restored network, but for one change. */
  public Graph withOnly(Change change) {
    return Repair.apply(
        second, made.stream().filter(repair -> !repair.change().equals(change)).toList());
  }

  List<Change> changes() {
    return made.stream().map(Repair::change).distinct().toList();
  }

  /** The name of the first node that a change is part of. */
  public String node(Change change) {
    int tensor =
        made.stream()
            .filter(repair -> repair.change().equals(change))
            .mapToInt(Repair::tensor)
            .min()
            .orElseThrow();
    return second.nodes().get(tensor).name();
  }

  /** The weights that nothing in the first network can stand in for. */
  public List<String> unmatched() {
    Stream<String> unfit =
        candidates.repairs.stream()
            .filter(repair -> repair.edit() == Edit.WEIGHTS && !made.contains(repair))
            .map(repair -> repair.change().name());
    return Stream.concat(candidates.unmatched.stream(), unfit).distinct().toList();
  }
}
