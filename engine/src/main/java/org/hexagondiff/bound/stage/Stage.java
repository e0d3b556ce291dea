package org.hexagondiff.bound.stage;

import java.util.Arrays;

/**
 * The hexagons over what a non-linear layer, or two twins, read: one slot for each. The first
 * network's neurons fill the first slots in order, and the second's that have no partner follow. A
 * layer alone counts as the first.
 */
public final class Stage {
  public static final int NONE = -1;

  /**
   * A tensor that a stage bounds.
   *
   * @param places where in the image each of its neurons looks
   */
  public record Side(int tensor, int[] places) {
    public static final Side MISSING = new Side(NONE, new int[0]);
  }

  public final int index;

  /** The number of this stage's first slot among those of all stages. */
  public final int firstSlot;

  /** Whether its layer is linear on either side of zero, and not curved everywhere. */
  public final boolean kinked;

  public final SplitBoundary boundary;
  public final int xInput;
  public final int xSize;

  /** The second network's tensor, or {@link #NONE}. */
  public final int yInput;

  public final int slots;

  /** The second network's neuron in each slot, or {@link #NONE}. */
  public final int[] yNeuron;

  /** The slot of each of the second network's neurons. */
  public final int[] ySlot;

  /**
   * The slots, with those that look at the same place next to each other. The rows of a block share
   * one list of neurons, so they should have nearly the same receptive field.
   */
  public final int[] order;

  /** With a second side, {@code partners} has the neuron there for each of the first's, or -1. */
  public Stage(
      int index,
      int firstSlot,
      boolean kinked,
      Side x,
      Side y,
      int[] partners,
      SplitBoundary boundary) {
    this.boundary = boundary;
    this.index = index;
    this.firstSlot = firstSlot;
    this.kinked = kinked;
    xInput = x.tensor;
    xSize = x.places.length;
    yInput = y.tensor;
    ySlot = new int[y.places.length];
    Arrays.fill(ySlot, NONE);
    for (int slot = 0; isTwin() && slot < xSize; slot++) {
      if (partners[slot] != NONE) {
        ySlot[partners[slot]] = slot;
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
    order = byPlace(x.places, y.places);
  }

  public boolean isTwin() {
    return yInput != NONE;
  }

  /** Whether a slot exists, with a neuron of each network that is asked for. */
  public boolean has(int slot, boolean first, boolean second) {
    return slot >= 0 && slot < (first ? xSize : slots) && (!second || yNeuron[slot] != NONE);
  }

  public boolean paired(int slot) {
    return slot < xSize && yNeuron[slot] != NONE;
  }

  private int[] byPlace(int[] xPlaces, int[] yPlaces) {
    long[] keys = new long[slots];
    for (int slot = 0; slot < slots; slot++) {
      long place = slot < xSize ? xPlaces[slot] : yPlaces[yNeuron[slot]];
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
