package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.AttackGoal;
import org.hexagondiff.search.property.Criterion;

/** The models that keeping some nodes makes of one splice, and whether they violate at an input. */
public final class Repairs {
  /** An input, with what the violation reads of the first network there. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Point(Repairs of, double[] input, double[] first) {}

  /** The changes that keeping their nodes undoes. */
  final List<Change> undoable;

  private final Splice splice;
  private final Violation violation;
  private final boolean requantises;
  private final Graph first;
  private final AttackGoal goal;

  /**
   * @param ranking it may be that of another sample's splice
   * @param first the first network as the violation reads it
   * @param requantises whether the runtime may quantise a kept node {@linkplain Requantised again}
   */
  public Repairs(
      Splice splice, Ranking ranking, Graph first, Violation violation, boolean requantises) {
    this.splice = splice;
    this.violation = violation;
    this.requantises = requantises;
    this.first = first;
    goal = Criterion.of(violation).attackGoal(first);
    undoable = new ArrayList<>(splice.changes());
    undoable.removeIf(change -> change.cause() == Change.Cause.UNMATCHED);
    for (Change lone : ranking.unmatched()) {
      undoable.removeIf(
          change -> change.cause() == lone.cause() && change.name().equals(lone.name()));
    }
  }

  Stream<Point> points(Stream<double[]> inputs) {
    Evaluator evaluator = new Evaluator(first);
    return inputs.map(
        input -> {
          evaluator.evaluate(input);
          return new Point(this, input, evaluator.values(violation.reads(first)).clone());
        });
  }

  /** Tells whether the property holds at one of these points, with these nodes kept. */
  Predicate<Point> test(List<String> keep) {
    return repaired(keep).stream().map(this::test).reduce(Predicate::and).orElseThrow();
  }

  private Predicate<Point> test(Graph graph) {
    Evaluator evaluator = new Evaluator(graph);
    double[] aims = new double[goal.aims()];
    return point -> {
      evaluator.evaluate(point.input);
      return goal.score(point.input, point.first, evaluator.values(violation.reads(graph)), aims)
          <= 0;
    };
  }

  /**
   * The second network without the changes that keeping these nodes undoes, and then the same as
   * its runtime may run it, if that differs.
   */
  public List<Graph> repaired(Collection<String> keep) {
    List<Change> made = new ArrayList<>(splice.changes());
    made.removeAll(undone(keep));
    Graph graph = splice.with(made);
    Optional<Graph> asRun = requantises ? Requantised.of(graph, keep) : Optional.empty();
    return Stream.concat(Stream.of(graph), asRun.stream()).toList();
  }

  /** The size of the weights that they leave in float32. */
  public long bytes(Collection<String> keep) {
    return undone(keep).stream().mapToLong(Change::bytes).sum();
  }

  private List<Change> undone(Collection<String> keep) {
    Set<String> kept = Set.copyOf(keep);
    return undoable.stream().filter(change -> kept.containsAll(change.nodes())).toList();
  }
}
