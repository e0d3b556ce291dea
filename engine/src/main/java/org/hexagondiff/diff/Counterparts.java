package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.Outline;
import org.jspecify.annotations.Nullable;

/** Two layers that a {@link Comparison} has lined up, with as many neurons each. */
public final class Counterparts {
  private static final double TOLERANCE = 0x1p-20;

  private final StepComparison steps;

  private Counterparts(StepComparison steps) {
    this.steps = steps;
  }

  /** All those of two graphs, in the first's order. There are none once {@code stop} is true. */
  public static List<Counterparts> of(Graph first, Graph second, BooleanSupplier stop) {
    List<Counterparts> all = new ArrayList<>();
    try {
      for (StepComparison pair : compare(first, second, stop).pairs) {
        if (pair.first.aligned && pair.first.kind != Step.Kind.OUTPUT) {
          all.add(new Counterparts(pair));
        }
      }
    } catch (CancellationException e) {
      return List.of();
    }
    all.sort((a, b) -> Integer.compare(a.first(), b.first()));
    return all;
  }

  /** Whether {@code diff} finds a change between two graphs, or is stopped. */
  public static boolean mayDiffer(Graph first, Graph second, BooleanSupplier stop) {
    try {
      return stop.getAsBoolean() || !compare(first, second, stop).findings.isEmpty();
    } catch (CancellationException e) {
      return true;
    }
  }

  private static Comparison compare(Graph first, Graph second, BooleanSupplier stop) {
    Runnable checkpoint =
        () -> {
          if (stop.getAsBoolean()) {
            throw new CancellationException();
          }
        };
    return new Comparison(
        Outline.of(Model.of(first)), Outline.of(Model.of(second)), TOLERANCE, checkpoint);
  }

  /** Whether two layers are the same real function of what they read. */
  public static boolean isSame(Node a, Node b) {
    return NormalForm.isSame(a, b);
  }

  /** Whether a layer only moves, scales and shifts. */
  public static boolean isElementwise(Layer layer) {
    return NormalForm.isElementwise(layer);
  }

  /** The tensor that a rounding reads, before the clipping that belongs to a quantiser. */
  public static int beforeRounding(List<Node> nodes, int tensor) {
    return NormalForm.beforeRounding(nodes, tensor);
  }

  /** The tensor of the first graph. */
  public int first() {
    return steps.first.tensor;
  }

  public int second() {
    return steps.second.tensor;
  }

  /** The first graph's tensors that it reads, through any moving, scaling and shifting. */
  public int[] sources() {
    int[] tensors = new int[steps.first.sources.size()];
    for (int k = 0; k < tensors.length; k++) {
      tensors[k] = steps.first.sources.get(k).tensor;
    }
    return tensors;
  }

  /** Whether each neuron reads the counterparts of what its own counterpart reads. */
  public boolean areWiredAlike() {
    return steps.rows != null && steps.rows.wired;
  }

  /** Whether one of them has a normalisation of its input in its weights. */
  public boolean foldsInputs() {
    return steps.foldsInputs();
  }

  /** Whether one product has its factors in the other order. */
  public boolean areCrossed() {
    return steps.rows != null && steps.rows.swapped;
  }

  /**
   * The first's neuron for each of the second's, or null if they are in one order. For dense layers
   * it is that of their inputs.
   */
  public int @Nullable [] order() {
    return steps.order();
  }

  /** What later layers multiply each channel of a dense layer or convolution by; else null. */
  public double @Nullable [] gains(boolean ofSecond) {
    Weights weights = (ofSecond ? steps.second : steps.first).weights;
    return weights == null ? null : weights.gains;
  }
}
