package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.property.Fingerprint;
import org.hexagondiff.search.property.Goal;
import org.hexagondiff.search.schedule.Idle;

/** A pair planned for one kind of question, with the idle working memory that is warm for it. */
final class Target {
  /** The last tensors that a question needs. */
  enum Kind {
    OUTPUTS,
    LOGITS,
    /** The outputs' differences, each made absolute by one more layer. */
    ABSOLUTE,
    /** The same, squared. */
    SQUARED,
    /** The outputs, and the size of the first's. */
    RELATIVE
  }

  final Graph first;
  final Graph second;
  final Pair pair;
  final RuntimeModel runtime;

  /** For the pair and the layers that measure its distance. Tests may put another in its place. */
  Plan plan;

  /** Each output's difference and its negative; empty if the plan stops short of the outputs. */
  final List<Objective> differences = new ArrayList<>();

  /** The goal for a distance: any of the differences, or the sum of the last layer. */
  final Goal distance;

  /** Tells this numbering of stages and slots from others. */
  final long fingerprint;

  final Attacks attacks;

  /** The share of that size which is taken off each difference. */
  final double rtol;

  private final Idle<WorkerMemory> idle = new Idle<>();

  Target(GraphPair graphs, Pair pair, Kind kind, double rtol) {
    this.rtol = rtol;
    this.pair = pair;
    first = graphs.first;
    second = graphs.second;
    runtime = graphs.runtime;
    attacks = graphs.attacks;
    fingerprint = new Fingerprint().add(kind.name().hashCode()).add(pair).value();
    int x = kind == Kind.LOGITS ? pair.first().logits() : pair.first().output();
    int y = kind == Kind.LOGITS ? pair.second().logits() : pair.second().output();
    int modelled = pair.nodes().size();
    for (int j = 0; kind != Kind.LOGITS && j < first.outputSize(); j++) {
      for (int sign = 1; sign >= -1; sign -= 2) {
        Form form = new Form(kind == Kind.RELATIVE ? 3 : 2, 0).plus(sign, y, j).plus(-sign, x, j);
        differences.add(
            new Objective(kind == Kind.RELATIVE ? form.plus(-rtol, modelled, j) : form));
      }
    }
    List<Node> nodes = new ArrayList<>(pair.nodes());
    int[] wanted = {x, y};
    List<Objective> atoms = differences;
    if (kind == Kind.RELATIVE) {
      nodes.add(new Node("size", new Layer.Nonlinear(x, first.outputSize(), Rectifier.ABS)));
      wanted = new int[] {x, y, modelled};
    } else if (kind == Kind.ABSOLUTE || kind == Kind.SQUARED) {
      atoms = List.of(addNorm(nodes, kind == Kind.SQUARED ? Activations.SQUARE : Rectifier.ABS));
      wanted = new int[] {nodes.size() - 1};
    }
    Pair bounded = new Pair(nodes, pair.twins(), pair.first(), pair.second());
    plan = new Plan(bounded, wanted, modelled, runtime);
    distance = Goal.anyOf(atoms);
  }

  /** Adds the layers that put each difference through an activation, and returns their sum. */
  private Objective addNorm(List<Node> nodes, Activation activation) {
    int size = first.outputSize();
    int negated = nodes.size();
    SparseRows rows = new SparseRows(new MemoryBudget(Long.MAX_VALUE / 2), size, size);
    Form sum = new Form(size, 0);
    for (int j = 0; j < size; j++) {
      rows.term(j, -1);
      rows.endRow(0);
      sum.plus(1, negated + 2, j);
    }
    nodes.add(new Node("negated", rows.over(pair.first().output())));
    nodes.add(new Node("difference", new Layer.Sum(negated, pair.second().output(), size)));
    nodes.add(new Node("norm", new Layer.Nonlinear(negated + 1, size, activation)));
    return new Objective(sum);
  }

  WorkerMemory borrow() {
    WorkerMemory memory = idle.take();
    return memory == null ? new WorkerMemory(plan, first) : memory;
  }

  void giveBack(WorkerMemory memory) {
    idle.put(memory);
  }
}
