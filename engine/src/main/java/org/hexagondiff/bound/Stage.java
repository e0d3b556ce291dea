package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.pair.Twin;
import org.jspecify.annotations.Nullable;

/**
 * A non-linear layer, or two twins, with a slot per hexagon. The first layer's neurons fill the
 * first slots in order, and the second's that have no partner follow. A layer alone counts as the
 * first.
 */
final class Stage {
  static final int NONE = -1;

  final int index;
  final Activation activation;
  final int xTensor;
  final int xInput;
  final int xSize;

  /** The second layer's tensor, or {@link #NONE}. */
  final int yTensor;

  final int yInput;
  final int slots;

  /** The second layer's neuron in each slot, or {@link #NONE}. */
  final int[] yNeuron;

  /** The slot of each of the second layer's neurons. */
  final int[] ySlot;

  /** The slots, with those that read the same part of an image next to each other. */
  final int[] order;

  /** The number of this stage's first slot among those of all stages. */
  final int firstSlot;

  Stage(int index, int firstSlot, Pair pair, int tensor, @Nullable Twin twin, Places places) {
    this.index = index;
    this.firstSlot = firstSlot;
    Layer.Nonlinear first = (Layer.Nonlinear) pair.layer(tensor);
    activation = first.activation();
    xTensor = tensor;
    xInput = first.input();
    xSize = first.size();
    yTensor = twin == null ? NONE : twin.second();
    yInput = twin == null ? NONE : ((Layer.Nonlinear) pair.layer(yTensor)).input();
    ySlot = new int[twin == null ? 0 : pair.layer(yTensor).size()];
    Arrays.fill(ySlot, NONE);
    for (int slot = 0; twin != null && slot < xSize; slot++) {
      if (twin.partners()[slot] != NONE) {
        ySlot[twin.partners()[slot]] = slot;
      }
    }
    int count = xSize;
    for (int neuron = 0; neuron < ySlot.length; neuron++) {
      if (ySlot[neuron] == NONE) {
        ySlot[neuron] = count++;
      }
    }
    slots = count;
    yNeuron = new int[slots];
    Arrays.fill(yNeuron, NONE);
    for (int neuron = 0; neuron < ySlot.length; neuron++) {
      yNeuron[ySlot[neuron]] = neuron;
    }
    order = byPlace(places);
  }

  boolean isTwin() {
    return yTensor != NONE;
  }

  boolean isRectifier() {
    return activation instanceof Rectifier;
  }

  boolean paired(int slot) {
    return slot < xSize && yNeuron[slot] != NONE;
  }

  private int[] byPlace(Places places) {
    long[] keys = new long[slots];
    for (int slot = 0; slot < slots; slot++) {
      long place = slot < xSize ? places.of(xInput, slot) : places.of(yInput, yNeuron[slot]);
      keys[slot] = place << Integer.SIZE | slot;
    }
    Arrays.sort(keys);
    int[] sorted = new int[slots];
    for (int i = 0; i < slots; i++) {
      sorted[i] = (int) keys[i];
    }
    return sorted;
  }
}
