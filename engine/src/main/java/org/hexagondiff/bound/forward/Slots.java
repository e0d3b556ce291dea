package org.hexagondiff.bound.forward;

/**
 * Where a trace keeps a tensor's neurons: cell by cell, since the channels at one position of an
 * image lie too far apart for the caches.
 */
final class Slots {
  /** The cells, with slots in place of neurons. */
  final Cells cells;

  /** Each slot's neuron, and each neuron's slot. */
  final int[] neurons;

  final int[] of;

  Slots(Cells ofNeurons) {
    neurons = ofNeurons.members;
    of = new int[neurons.length];
    int[] cellOf = new int[neurons.length];
    for (int slot = 0; slot < neurons.length; slot++) {
      of[neurons[slot]] = slot;
      cellOf[slot] = ofNeurons.of[neurons[slot]];
    }
    cells = new Cells(cellOf);
  }
}
