package org.hexagondiff.bound.stage;

import java.util.Arrays;
import java.util.BitSet;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.pair.Pair;

/**
 * The neurons that some tensors depend on, by the wiring alone. A classifier that reads one token
 * needs little of its last block. The other neurons get no rows, so any choice is sound.
 */
public final class Needed {
  /** Every neuron. */
  public static final Needed ALL = new Needed(new BitSet[0]);

  /** A tensor of which more is needed counts whole, since so few rows are not worth saving. */
  private static final double MOSTLY = 0.75;

  private final BitSet[] spare;
  private final boolean all;

  private Needed(BitSet[] spare) {
    this.spare = spare;
    boolean none = true;
    for (BitSet neurons : spare) {
      none &= neurons.isEmpty();
    }
    all = none;
  }

  /** What the tensors {@code wanted} depend on, and those that have a ceiling. */
  public static Needed of(Pair pair, int[] wanted) {
    BitSet[] spare = new BitSet[pair.nodes().size()];
    for (int tensor = 0; tensor < spare.length; tensor++) {
      spare[tensor] = new BitSet();
      spare[tensor].set(0, pair.layer(tensor).size(), !pair.nodes().get(tensor).ceiling().isSet());
    }
    needWhole(wanted, spare);
    for (int tensor = spare.length - 1; tensor >= 0; tensor--) {
      Layer layer = pair.layer(tensor);
      int unread = spare[tensor].cardinality();
      if (unread < (1 - MOSTLY) * layer.size()) {
        spare[tensor].clear();
      }
      if (unread < layer.size()) {
        passOn(layer, spare[tensor], spare);
      }
    }
    return new Needed(spare);
  }

  private static void needWhole(int[] tensors, BitSet[] spare) {
    for (int tensor : tensors) {
      spare[tensor].clear();
    }
  }

  /** Marks as needed what a layer reads for its neurons that are not {@code own} spare ones. */
  private static void passOn(Layer layer, BitSet own, BitSet[] spare) {
    Field field = layer.field();
    int[] inputs = layer.inputs();
    if (field.shape == Field.Shape.EVERYTHING
        || (own.isEmpty() && field.shape != Field.Shape.LISTED)) {
      needWhole(inputs, spare);
      return;
    }
    BitSet positions = new BitSet();
    for (int j = own.nextClearBit(0); j < layer.size(); j = own.nextClearBit(j + 1)) {
      switch (field.shape) {
        case NOTHING, EVERYTHING -> {}
        case OWN_PLACE -> {
          spare[inputs[0]].clear(j);
          spare[inputs[inputs.length - 1]].clear(j);
        }
        case LISTED -> {
          for (int k = field.start(j); k < field.start(j + 1); k++) {
            spare[inputs[0]].clear(field.column(k));
          }
        }
        case WINDOW -> positions.set(j % field.window().outputPositions());
        case GROUP -> {
          int[] starts = ((Layer.Softmax) layer).starts();
          int found = Arrays.binarySearch(starts, j);
          int group = found >= 0 ? found : -found - 2;
          own.clear(starts[group], starts[group + 1]);
          spare[inputs[0]].clear(starts[group], starts[group + 1]);
        }
        case ROW_AND_COLUMN -> {
          Layer.Product product = (Layer.Product) layer;
          for (int k = 0; k < product.inner(); k++) {
            spare[product.left()].clear(product.firstLeft(j) + k);
            spare[product.right()].clear(product.firstRight(j) + k * product.columns());
          }
        }
      }
    }
    for (int at = positions.nextSetBit(0); at >= 0; at = positions.nextSetBit(at + 1)) {
      passOn(field.window(), at, spare[inputs[0]]);
    }
  }

  private static void passOn(Window window, int position, BitSet input) {
    for (int tap = 0; tap < window.taps(); tap++) {
      int source = window.source(position, tap);
      for (int c = 0; source != Window.OUTSIDE && c < window.inputChannels(); c++) {
        input.clear(c * window.inputPositions() + source);
      }
    }
  }

  /** The slots of a stage with a needed neuron, in its order. */
  public int[] slots(Stage stage) {
    if (all) {
      return stage.order;
    }
    return Arrays.stream(stage.order)
        .filter(
            slot ->
                (slot < stage.xSize && has(stage.xInput, slot))
                    || (stage.yNeuron[slot] != Stage.NONE
                        && has(stage.yInput, stage.yNeuron[slot])))
        .toArray();
  }

  public boolean isAll() {
    return all;
  }

  public boolean has(int tensor, int neuron) {
    return all || !spare[tensor].get(neuron);
  }
}
