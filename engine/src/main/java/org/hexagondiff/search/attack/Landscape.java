package org.hexagondiff.search.attack;

import java.util.Arrays;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.eval.InputGrid;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.AttackGoal;
import org.hexagondiff.search.property.ConditionSlopes;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.property.DistanceGoal;

/** A goal's values and slopes over the input, with the best points that any evaluation has met. */
final class Landscape {
  private final Graph firstGraph;
  private final Graph secondGraph;
  private final Evaluator first;
  private final Evaluator second;
  private final InputGrid firstGrid;
  private final InputGrid secondGrid;
  private final ConditionSlopes form;
  private Violation violation = new Violation.Distance(Violation.Metric.LINF, 0);
  private AttackGoal goal;
  private Findings findings;
  private double[] values = {};
  private final double[] visited;
  private double margin;
  private long evaluations;

  final Records records;
  final Judge judge;

  /** The point with the widest positive margin since this was last cleared. */
  final Best suspect;

  Landscape(Graph firstGraph, Graph secondGraph, EvaluationCost cost, Findings findings) {
    this.firstGraph = firstGraph;
    this.secondGraph = secondGraph;
    first = new Evaluator(firstGraph);
    second = new Evaluator(secondGraph);
    int read = Math.max(firstGraph.outputSize(), firstGraph.layer(firstGraph.logits()).size());
    form = new ConditionSlopes(firstGraph.inputSize(), read);
    firstGrid = new InputGrid(firstGraph);
    secondGrid = new InputGrid(secondGraph);
    records = new Records(firstGraph.inputSize());
    suspect = new Best(firstGraph.inputSize());
    goal = Criterion.of(violation).attackGoal(firstGraph);
    this.findings = findings;
    judge = new Judge(firstGraph, secondGraph, cost, first, second);
    visited = new double[firstGraph.inputSize()];
  }

  @SuppressWarnings("ReferenceEquality") // Comparing formulas costs as much as preparing one.
  void reset(Violation sought, Findings newFindings) {
    goal = sought == violation ? goal : Criterion.of(sought).attackGoal(firstGraph);
    violation = sought;
    if (firstGraph.prefix() != null) {
      // The region's layers may hold another sample by now.
      firstGrid.update();
      secondGrid.update();
    }
    findings = newFindings;
    if (values.length != goal.aims()) {
      values = new double[goal.aims()];
    }
    records.reset(values.length);
    suspect.clear();
    evaluations = 0;
  }

  /** Whether a network has steps. */
  boolean jumps() {
    return first.jumps() || second.jumps();
  }

  Violation violation() {
    return violation;
  }

  AttackGoal goal() {
    return goal;
  }

  Findings findings() {
    return findings;
  }

  /** The work done so far. A gradient counts as an evaluation. */
  long evaluations() {
    return evaluations;
  }

  /** Evaluates a point of the domain. The methods below then speak of it. */
  void visit(double[] point) {
    evaluations++;
    System.arraycopy(point, 0, visited, 0, visited.length);
    judge.overwrote = false;
    double[] x = first.evaluate(point);
    double[] y = second.evaluate(point);
    double distance = DistanceGoal.distance(violation.metric(), violation.rtol(), x, y);
    double[] firstRead = first.values(violation.reads(firstGraph));
    double[] secondRead = second.values(violation.reads(secondGraph));
    margin = goal.score(point, firstRead, secondRead, values);
    if (!Double.isFinite(distance)) {
      // No replay can confirm an overflow, so the search turns away from it.
      margin = Double.NEGATIVE_INFINITY;
      Arrays.fill(values, margin);
      return;
    }
    findings.record(distance, violation.rtol(), point, x, y);
    records.offer(point, values);
    if (margin > 0) {
      suspect.offer(point, margin);
    }
  }

  double margin() {
    return margin;
  }

  double value(int aim) {
    return values[aim];
  }

  int highestAim() {
    int highest = 0;
    for (int aim = 1; aim < values.length; aim++) {
      highest = values[aim] > values[highest] ? aim : highest;
    }
    return highest;
  }

  /** Returns the value of an aim's condition, as {@link AttackGoal#condition}, and selects it. */
  double select(int aim, int rank) {
    form.clear();
    return goal.condition(aim, rank, form);
  }

  /** Writes the gradient of the selected condition. */
  void gradient(double softness, double[] gradient) {
    startGradient(gradient);
    add(first, violation.reads(firstGraph), form.first, softness, gradient);
    add(second, violation.reads(secondGraph), form.second, softness, gradient);
  }

  /**
   * The same for moves that keep the quantised inputs, and so the networks that read only those.
   */
  void gradientWithinCells(double[] gradient) {
    startGradient(gradient);
    if (!firstGrid.isPresent()) {
      add(first, violation.reads(firstGraph), form.first, 0, gradient);
    }
    if (!secondGrid.isPresent()) {
      add(second, violation.reads(secondGraph), form.second, 0, gradient);
    }
  }

  private void startGradient(double[] gradient) {
    evaluations++;
    if (judge.overwrote) {
      judge.overwrote = false;
      first.evaluate(visited);
      second.evaluate(visited);
    }
    System.arraycopy(form.input, 0, gradient, 0, gradient.length);
  }

  InputGrid grid() {
    return secondGrid.isPresent() ? secondGrid : firstGrid;
  }

  private static void add(
      Evaluator network, int tensor, double[] slopes, double softness, double[] sum) {
    boolean read = false;
    for (double slope : slopes) {
      read |= slope != 0;
    }
    if (read) {
      double[] gradient = network.gradient(tensor, slopes, softness);
      for (int i = 0; i < sum.length; i++) {
        sum[i] += gradient[i];
      }
    }
  }
}
