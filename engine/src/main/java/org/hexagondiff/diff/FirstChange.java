package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.Outline;

/**
 * Two graphs over one input, lined up once, to tell at which change they part for any input. A stop
 * ends either step with a {@link java.util.concurrent.CancellationException}.
 */
public final class FirstChange {
  /** The change, and how many others lie before the end. */
  public record Found(
      List<String> firstNodes, List<String> secondNodes, String description, int more) {}

  private static final double TOLERANCE = 0x1p-20;

  /** Layers that only the folding of their numbers sets apart stay within this share. */
  private static final double NOISE = 16 * TOLERANCE;

  private final Graph first;
  private final Graph second;
  private final Comparison comparison;

  /** Only what leads to the two ends is compared. */
  public FirstChange(Graph x, int xEnd, Graph y, int yEnd, BooleanSupplier stop) {
    first = new Graph(x.nodes(), xEnd, xEnd);
    second = new Graph(y.nodes(), yEnd, yEnd);
    Outline ours = Outline.of(Model.of(first));
    Outline theirs = Outline.of(Model.of(second));
    Tasks tasks = new Tasks(stop);
    comparison = tasks.one(() -> new Comparison(ours, theirs, TOLERANCE, tasks::checkpoint));
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the nodes would compare all weights.
  public boolean isFor(Graph x, int xEnd, Graph y, int yEnd) {
    return first.nodes() == x.nodes()
        && second.nodes() == y.nodes()
        && first.output() == xEnd
        && second.output() == yEnd;
  }

  /** Looks on the way to one neuron of the end, or to all if it is negative. */
  public Optional<Found> at(double[] input, int neuron, BooleanSupplier stop) {
    Runs runs = new Runs(comparison);
    if (!runs.isEmpty()) {
      runs.add(runs.first.run(input, stop), runs.second.run(input, stop));
    }
    BitSet way = behind(first.output(), neuron, new BitSet());
    List<Finding> changes = new ArrayList<>(comparison.findings.told);
    changes.removeIf(change -> !way.get(change.place()));
    double share = changes.isEmpty() ? 0 : NOISE;
    BitSet alike = new BitSet();
    Runs.Apart apart = null;
    for (Runs.Apart layer : runs.layers()) {
      if (way.get(layer.tensor()) && layer.difference > share * layer.size) {
        apart = layer;
        break;
      }
      alike.set(layer.tensor(), !layer.isOutput);
    }
    // A change before a layer that still agrees has no effect at this input.
    BitSet open = behind(apart == null ? first.output() : apart.tensor(), -1, alike);
    for (Finding change : changes) {
      // A node that only the second has is placed at the tensor that it follows.
      boolean before = open.get(change.place()) && (!alike.get(change.place()) || follows(change));
      if (before || (apart != null && shifts(change, apart.tensor()))) {
        return Optional.of(
            new Found(
                change.firstNodes(),
                change.secondNodes(),
                change.kind().subject + " " + change.description(),
                changes.size() - 1));
      }
    }
    if (apart == null) {
      return Optional.empty();
    }
    String how = changes.isEmpty() ? "its numbers are rounded otherwise" : "its values differ";
    return Optional.of(
        new Found(List.of(apart.firstNode), List.of(apart.secondNode), how, changes.size()));
  }

  /** A change of a layer's bias is placed at the step that reads the layer. */
  private boolean shifts(Finding change, int tensor) {
    return change.kind() == Finding.Kind.CONSTANTS
        && change.firstNodes().contains(first.nodes().get(tensor).biasNode());
  }

  private boolean follows(Finding change) {
    return change.firstNodes().isEmpty() || change.place() == first.output();
  }

  /**
   * A tensor and those that it is computed from, as far back as the stops. One neuron is followed
   * by itself through the moves and sums that join a model's outputs.
   */
  private BitSet behind(int end, int neuron, BitSet stops) {
    BitSet whole = new BitSet();
    BitSet reached = new BitSet();
    follow(end, neuron, whole, reached);
    for (int t = end; t > 0; t--) {
      if (whole.get(t) && (t == end || !stops.get(t))) {
        for (int input : first.layer(t).reads()) {
          whole.set(input);
        }
      }
    }
    reached.or(whole);
    return reached;
  }

  private void follow(int tensor, int neuron, BitSet whole, BitSet reached) {
    Layer layer = first.layer(tensor);
    boolean single = neuron >= 0 && !reached.get(tensor);
    reached.set(tensor);
    if (single && layer instanceof Layer.Sum sum) {
      follow(sum.left(), neuron, whole, reached);
      follow(sum.right(), neuron, whole, reached);
    } else if (single && layer instanceof Layer.Sparse rows && NormalForm.isElementwise(rows)) {
      for (int k = rows.starts()[neuron]; k < rows.starts()[neuron + 1]; k++) {
        follow(rows.input(), rows.columns()[k], whole, reached);
      }
    } else {
      whole.set(tensor);
    }
  }
}
