package org.hexagondiff.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.property.Fingerprint;
import org.hexagondiff.search.property.Goal;

/** A pair planned for one kind of question, with the idle working memory that is warm for it. */
final class Target {
  /** An evaluation uses each weight twice, and far less efficiently than a block of rows does. */
  private static final int WORK_PER_WEIGHT = 6;

  private static final double WEIGHTS_PER_NEURON = 8;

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

  /** The pair with the layers that measure its distance, if there are any. */
  final Pair bounded;

  final Plan plan;

  /** Each output's difference and its negative; empty if the plan stops short of the outputs. */
  final List<Objective> differences = new ArrayList<>();

  /** The goal for a distance: any of the differences, or the sum of the last layer. */
  final Goal distance;

  /** Tells this numbering of stages and slots from others. */
  final long fingerprint;

  /** What one evaluation of both networks costs, on the clock of the prover's work. */
  final double evaluationWork;

  /** The share of that size which is taken off each difference. */
  final double rtol;

  private final ArrayDeque<WorkerMemory> idle = new ArrayDeque<>();

  Target(Graph first, Graph second, Pair pair, Kind kind, double rtol, RuntimeModel runtime) {
    this.rtol = rtol;
    this.first = first;
    this.second = second;
    this.pair = pair;
    this.runtime = runtime;
    fingerprint = new Fingerprint().add(kind.name().hashCode()).add(pair).value();
    evaluationWork = evaluationWork(first) + evaluationWork(second);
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
    if (kind == Kind.RELATIVE) {
      List<Node> nodes = new ArrayList<>(pair.nodes());
      nodes.add(new Node("size", new Layer.Nonlinear(x, first.outputSize(), Rectifier.ABS)));
      bounded = new Pair(nodes, pair.twins(), pair.first(), pair.second());
      plan = new Plan(bounded, new int[] {x, y, modelled}, modelled, runtime);
      distance = Goal.anyOf(differences);
      return;
    }
    if (kind == Kind.OUTPUTS || kind == Kind.LOGITS) {
      bounded = pair;
      plan = new Plan(pair, new int[] {x, y}, modelled, runtime);
      distance = Goal.anyOf(differences);
      return;
    }
    bounded = measured(kind == Kind.SQUARED ? Activations.SQUARE : Rectifier.ABS);
    int last = bounded.nodes().size() - 1;
    plan = new Plan(bounded, new int[] {last}, modelled, runtime);
    Form sum = new Form(first.outputSize(), 0);
    for (int j = 0; j < first.outputSize(); j++) {
      sum.plus(1, last, j);
    }
    distance = Goal.anyOf(List.of(new Objective(sum)));
  }

  /** For tests: the same question, with passes that go another way. */
  Target(Target same, Plan plan) {
    first = same.first;
    second = same.second;
    pair = same.pair;
    runtime = same.runtime;
    bounded = same.bounded;
    this.plan = plan;
    differences.addAll(same.differences);
    distance = same.distance;
    fingerprint = same.fingerprint;
    evaluationWork = same.evaluationWork;
    rtol = same.rtol;
  }

  private Pair measured(Activation activation) {
    int size = first.outputSize();
    int[] starts = new int[size + 1];
    Arrays.setAll(starts, j -> j);
    double[] weights = new double[size];
    Arrays.fill(weights, -1);
    List<Node> nodes = new ArrayList<>(pair.nodes());
    int negated = nodes.size();
    nodes.add(
        new Node(
            "negated",
            new Layer.Sparse(
                pair.first().output(),
                starts,
                Arrays.copyOf(starts, size),
                weights,
                new double[size])));
    nodes.add(new Node("difference", new Layer.Sum(negated, pair.second().output(), size)));
    nodes.add(new Node("norm", new Layer.Nonlinear(negated + 1, size, activation)));
    return new Pair(nodes, pair.twins(), pair.first(), pair.second());
  }

  WorkerMemory borrow() {
    WorkerMemory memory;
    synchronized (idle) {
      memory = idle.pollLast();
    }
    return memory == null ? new WorkerMemory(plan, first, second) : memory;
  }

  void giveBack(WorkerMemory memory) {
    synchronized (idle) {
      idle.addLast(memory);
    }
  }

  /** What one evaluation with a gradient costs, on the clock of the prover's work. */
  private static double evaluationWork(Graph graph) {
    double weights = 0;
    for (Node node : graph.nodes()) {
      Layer layer = node.layer();
      weights += WEIGHTS_PER_NEURON * layer.size();
      weights +=
          layer instanceof Layer.Affine affine && affine.mixes() ? (double) layer.terms() : 0;
    }
    return WORK_PER_WEIGHT * weights;
  }
}
