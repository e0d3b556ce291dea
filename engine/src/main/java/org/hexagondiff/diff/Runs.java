package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.model.Opaque;
import org.jspecify.annotations.Nullable;

/** Both models on the same inputs, in doubles: how far apart they are after each layer. */
public final class Runs {
  /** An output that is smaller is all rounding, so it is no measure of a difference. */
  private static final double TINY = 1e-6;

  /** The largest difference after one node, and the size of the first model's values there. */
  public static final class Apart {
    public final String firstNode;
    public final String secondNode;
    public final boolean isOutput;
    public double difference;
    public double size;
    private final Step first;
    private final Step second;
    private final int @Nullable [] order;

    private Apart(StepComparison pair) {
      first = pair.first;
      second = pair.second;
      order = second.order;
      firstNode = first.name;
      secondNode = second.name;
      isOutput = first.kind == Step.Kind.OUTPUT;
    }

    /** The first model's. */
    int tensor() {
      return first.tensor;
    }
  }

  /** One model's layers, as far as no opaque operator feeds them. */
  final class Side {
    private final boolean isFirst;
    private final int[] renamed;
    private final Graph graph;

    private Side(NormalForm form) {
      isFirst = form.isFirst;
      List<Node> all = form.outline.nodes();
      boolean[] live = new boolean[all.size()];
      for (Step step : form.steps) {
        live[step.tensor] = true;
      }
      for (int k = 0; k < form.outputs.size(); k++) {
        live[form.outline.outputs().get(k).tensor()] = true;
      }
      for (int t = live.length - 1; t > 0; t--) {
        for (int input : all.get(t).layer().reads()) {
          live[input] |= live[t];
        }
      }
      List<Node> nodes = new ArrayList<>();
      renamed = new int[all.size()];
      for (int t = 0; t < renamed.length; t++) {
        boolean runs = live[t] && isRunnable(all.get(t).layer());
        for (int input : all.get(t).layer().reads()) {
          runs &= renamed[input] >= 0;
        }
        renamed[t] = runs ? nodes.size() : -1;
        if (runs) {
          nodes.add(all.get(t).rewired(renamed));
        }
      }
      graph = new Graph(nodes, nodes.size() - 1, nodes.size() - 1);
    }

    /** An output is taken as the model returns it, with any rounding that lining up skipped. */
    private int tensor(Step step) {
      int output = step.kind == Step.Kind.OUTPUT ? step.form.outputs.indexOf(step) : -1;
      return renamed[output < 0 ? step.tensor : step.form.outline.outputs().get(output).tensor()];
    }

    /** About the bytes that the model and a run of it take. */
    long memory() {
      long bytes = 0;
      for (Node node : graph.nodes()) {
        bytes += LayerParts.of(node.layer()).numbers().bytes();
      }
      BitSet compared = compared();
      for (int t = compared.nextSetBit(0); t >= 0; t = compared.nextSetBit(t + 1)) {
        bytes += (long) Double.BYTES * graph.layer(t).size();
      }
      return bytes;
    }

    private BitSet compared() {
      BitSet tensors = new BitSet();
      for (Apart layer : layers) {
        tensors.set(tensor(isFirst ? layer.first : layer.second));
      }
      return tensors;
    }

    /** The multiplications of a run. */
    long work() {
      long terms = 0;
      for (Node node : graph.nodes()) {
        terms += node.layer().terms();
      }
      return terms;
    }

    /** Runs the model on an input of the first, and returns the tensors that are compared. */
    double[][] run(double[] input, BooleanSupplier stop) {
      int[] order = isFirst ? null : inputOrder;
      double[] own = order == null ? input : new double[input.length];
      for (int j = 0; order != null && j < own.length; j++) {
        own[j] = input[order[j]];
      }
      Evaluator evaluator = new Evaluator(graph);
      evaluator.stopWhen(stop);
      evaluator.keep(compared());
      evaluator.evaluate(own);
      double[][] kept = new double[layers.size()][];
      for (int k = 0; k < kept.length; k++) {
        kept[k] = evaluator.values(tensor(isFirst ? layers.get(k).first : layers.get(k).second));
      }
      return kept;
    }
  }

  final Side first;
  final Side second;

  private final List<Apart> layers = new ArrayList<>();
  private final int @Nullable [] inputOrder;
  private final boolean hasAllOutputs;
  private int count;

  Runs(Comparison comparison) {
    first = new Side(comparison.first);
    second = new Side(comparison.second);
    inputOrder = comparison.second.steps.get(0).order;
    List<StepComparison> pairs = new ArrayList<>(comparison.pairs);
    pairs.sort(Comparator.comparingInt(pair -> pair.first.index));
    Map<String, Apart> last = new LinkedHashMap<>();
    int outputs = 0;
    for (StepComparison pair : comparison.inputs.isComplete() ? pairs : List.<StepComparison>of()) {
      Step step = pair.first;
      Weights theirs = pair.second.weights;
      if ((step.weights == null || (theirs != null && step.weights.isFoldedLike(theirs)))
          && step.aligned
          && first.tensor(step) >= 0
          && second.tensor(pair.second) >= 0) {
        Apart apart = new Apart(pair);
        outputs += apart.isOutput ? 1 : 0;
        last.put(apart.isOutput + step.name, apart);
      }
    }
    layers.addAll(last.values());
    hasAllOutputs = outputs == comparison.first.outputs.size();
  }

  static boolean isRunnable(Layer layer) {
    Opaque opaque = Step.opaque(layer);
    return opaque == null || opaque.isRunnable();
  }

  /** Takes what each side gave for one input. A NaN on one side alone is infinitely far off. */
  void add(double[][] ours, double[][] theirs) {
    count++;
    for (int k = 0; k < ours.length; k++) {
      Apart apart = layers.get(k);
      int[] order = apart.order;
      for (int j = 0; j < theirs[k].length; j++) {
        double a = ours[k][order == null ? j : order[j]];
        double b = theirs[k][j];
        double difference = Math.abs(a - b);
        if (!(difference <= apart.difference) && Double.compare(a, b) != 0) {
          apart.difference = Double.isNaN(difference) ? Double.POSITIVE_INFINITY : difference;
        }
        if (Math.abs(a) > apart.size && Double.isFinite(a)) {
          apart.size = Math.abs(a);
        }
      }
    }
  }

  /** Whether there is nothing to compute. */
  boolean isEmpty() {
    return layers.isEmpty();
  }

  /** The number of inputs that both models were run on. */
  int count() {
    return count;
  }

  /** In the order of the first graph, the outputs last. */
  List<Apart> layers() {
    return count == 0 ? List.of() : List.copyOf(layers);
  }

  /** A finding for each output that differs by more than this share of its size. */
  List<Finding> outputsApart(double share) {
    List<Finding> findings = new ArrayList<>();
    for (Apart apart : layers) {
      if (apart.isOutput && apart.difference > share * Math.max(apart.size, TINY)) {
        findings.add(
            new Finding(
                Finding.Kind.PORTS,
                List.of(apart.firstNode),
                List.of(apart.secondNode),
                "with other values in a run",
                "though the graphs line up",
                apart.difference,
                Finding.Doubt.NONE,
                apart.first.tensor));
      }
    }
    return findings;
  }

  /** Whether the first model has a step, such as a quantiser. */
  boolean jumps() {
    for (Node node : first.graph.nodes()) {
      if (LayerParts.of(node.layer()).role() == LayerParts.Role.ROUNDING
          || (node.layer() instanceof Layer.Nonlinear function
              && !Double.isNaN(function.activation().jumpWithin(-1, 1)))) {
        return true;
      }
    }
    return false;
  }

  /** Whether every output was computed. */
  boolean isComplete() {
    return count > 0 && hasAllOutputs;
  }
}
