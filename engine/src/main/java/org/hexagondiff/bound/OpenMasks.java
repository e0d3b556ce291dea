package org.hexagondiff.bound;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitBoundary;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.jspecify.annotations.Nullable;

/**
 * Finds the undecided steps that reach a factor of a product, such as those that choose tokens.
 * Everything after such a step is loose, and neither halving nor optimising mends that.
 */
final class OpenMasks {
  /** With more in one layer, the region is too large for trying every choice. */
  private static final int FEW = 16;

  private final PassState state;
  private final boolean anyStep;
  private final SplitChoice choice = new SplitChoice();

  /** For each neuron, whether a factor depends on it; made at first use. */
  private boolean[][] reaches = {};

  private Field[] fields = {};

  private int tensor;

  OpenMasks(PassState state) {
    this.state = state;
    anyStep = state.activations.stream().anyMatch(OpenMasks::jumps);
  }

  private static boolean jumps(ActivationBounds bounds) {
    return !(bounds.stage.boundary instanceof SplitBoundary.Zero zero)
        || zero.openAbove()
        || zero.openBelow();
  }

  /** The two sides of one in the earliest layer that has any, since those decide the later ones. */
  List<Split> split(@Nullable Split earlier, double gain) {
    if (!anyStep) {
      return List.of();
    }
    trace();
    choice.clear();
    for (ActivationBounds bounds : state.activations) {
      int count = jumps(bounds) ? offer(bounds, gain) : 0;
      if (count > 0) {
        return count > FEW ? List.of() : choice.after(earlier);
      }
    }
    return List.of();
  }

  private int offer(ActivationBounds bounds, double gain) {
    Gbounds g = bounds.gbounds;
    int count = 0;
    for (int slot = 0; slot < bounds.stage.slots; slot++) {
      int y = bounds.stage.yNeuron[slot];
      boolean first =
          slot < bounds.stage.xSize
              && reaches[bounds.xTensor][slot]
              && straddles(bounds, g.lx[slot], g.ux[slot]);
      if (first
          || (y >= 0 && reaches[bounds.yTensor][y] && straddles(bounds, g.ly[slot], g.uy[slot]))) {
        double lower = first ? g.lx[slot] : g.ly[slot];
        double upper = first ? g.ux[slot] : g.uy[slot];
        // The most even contest goes first.
        double evenness = 0.5 + Math.min(-lower, upper) / (upper - lower);
        Split.Axis axis = first ? Split.Axis.X : Split.Axis.Y;
        choice.offer(bounds, slot, axis, 0, 0, gain * evenness, upper - lower, 1);
        count++;
      }
    }
    return count;
  }

  /** Whether both sides of a split at zero are narrower. */
  private static boolean straddles(ActivationBounds bounds, double lower, double upper) {
    SplitBoundary boundary = bounds.stage.boundary;
    return lower < boundary.end(0, true)
        && upper > boundary.end(0, false)
        && upper - lower > Double.MIN_NORMAL;
  }

  private void trace() {
    int[] sizes = state.layout.sizes;
    if (reaches.length == 0) {
      reaches = Arrays.stream(sizes).mapToObj(boolean[]::new).toArray(boolean[][]::new);
      fields = new Field[sizes.length];
      Arrays.setAll(fields, t -> state.layout.pair.layer(t).field());
    }
    for (boolean[] neurons : reaches) {
      Arrays.fill(neurons, false);
    }
    for (tensor = sizes.length - 1; tensor > 0; tensor--) {
      if (sizes[tensor] > 0) {
        passBack(state.layout.pair.layer(tensor));
      }
    }
  }

  /** Whether the neuron reaches a factor, and may vary. */
  private boolean matters(int neuron) {
    Range range = state.ranges[tensor];
    return reaches[tensor][neuron] && range.lower[neuron] < range.upper[neuron];
  }

  /** Passes the marks back through one layer, and says whether a mask can pass it. */
  private boolean passBack(Layer layer) {
    return switch (fields[tensor].shape) {
      case OWN_PLACE -> !(layer instanceof Layer.Quantize) && inPlace(layer.size());
      case LISTED -> listed(fields[tensor], layer.size());
      case ROW_AND_COLUMN -> product((Layer.Product) layer);
      case NOTHING, WINDOW, EVERYTHING, GROUP -> false;
    };
  }

  private boolean inPlace(int size) {
    for (int input : state.layout.inputs[tensor]) {
      for (int j = 0; j < size; j++) {
        reaches[input][j] |= matters(j);
      }
    }
    return true;
  }

  private boolean product(Layer.Product layer) {
    Range left = state.ranges[layer.left()];
    Range right = state.ranges[layer.right()];
    for (int term = 0; term < layer.batch() * layer.inner(); term++) {
      int column = term / layer.inner() * layer.rows() * layer.inner() + term % layer.inner();
      int row = term * layer.columns();
      boolean leftCounts = false;
      boolean rightCounts = false;
      for (int j = 0; j < layer.columns(); j++) {
        leftCounts |= !right.isZero(row + j);
      }
      for (int i = 0; i < layer.rows(); i++) {
        rightCounts |= !left.isZero(column + i * layer.inner());
        reaches[layer.left()][column + i * layer.inner()] |= leftCounts;
      }
      for (int j = 0; j < layer.columns(); j++) {
        reaches[layer.right()][row + j] |= rightCounts;
      }
    }
    return true;
  }

  private boolean listed(Field field, int size) {
    for (int j = 0; j < size; j++) {
      for (int k = field.start(j); k < field.start(j + 1) && matters(j); k++) {
        reaches[state.layout.inputs[tensor][0]][field.column(k)] = true;
      }
    }
    return true;
  }
}
