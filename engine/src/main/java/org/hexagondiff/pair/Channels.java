package org.hexagondiff.pair;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Layer;

/**
 * The neurons of a layer in groups of one size, which are matched as wholes. After a convolution a
 * group is one filter's feature map; elsewhere it is one neuron. Within a feature map the flat
 * order of positions is the same in NCHW and NHWC, so the layout does not matter.
 */
final class Channels {
  private static final int CONSTANT = -1;

  private final int[] neurons;
  private final int positions;

  private Channels(int[] neurons, int positions) {
    this.neurons = neurons;
    this.positions = positions;
  }

  static Channels ofSingleNeurons(int size) {
    return new Channels(identity(size), 1);
  }

  /** Groups neurons by their {@link #origins}, or leaves them single if the groups are uneven. */
  static Channels of(int[] origins) {
    Map<Integer, Integer> numbers = new HashMap<>();
    int[] channels = new int[origins.length];
    for (int i = 0; i < origins.length; i++) {
      if (i > 0 && origins[i] == origins[i - 1]) {
        channels[i] = channels[i - 1];
      } else {
        Integer known = numbers.putIfAbsent(origins[i], numbers.size());
        channels[i] = known == null ? numbers.size() - 1 : known;
      }
    }
    int positions = origins.length / numbers.size();
    int[] filled = new int[numbers.size()];
    int[] neurons = new int[origins.length];
    for (int i = 0; i < origins.length; i++) {
      if (filled[channels[i]] == positions) {
        return ofSingleNeurons(origins.length);
      }
      neurons[channels[i] * positions + filled[channels[i]]++] = i;
    }
    return new Channels(neurons, positions);
  }

  /**
   * Numbers all inputs, dense neurons and filters, and gives each neuron the latest that it reads.
   */
  static int[][] origins(Union union) {
    int[][] origins = new int[union.size()][];
    int next = 0;
    for (int t = 0; t < origins.length; t++) {
      Layer layer = union.layer(t);
      Field field = layer.field();
      // So many neurons in a row share a new number, or with 0 they get none.
      int run =
          switch (field.shape) {
            case OWN_PLACE, LISTED -> 0;
            case WINDOW -> field.window().outputPositions();
            case ROW_AND_COLUMN -> ((Layer.Product) layer).isElementwise() ? 0 : 1;
            case NOTHING, EVERYTHING, GROUP -> 1;
          };
      origins[t] = run == 0 ? latest(layer, field, origins) : numbered(next, layer.size(), run);
      next += run == 0 ? 0 : layer.size() / run;
    }
    return origins;
  }

  private static int[] latest(Layer layer, Field field, int[][] origins) {
    int[] inputs = layer.inputs();
    boolean listed = field.shape == Field.Shape.LISTED;
    if (!listed && inputs.length == 1) {
      return origins[inputs[0]];
    }
    int[] own = new int[layer.size()];
    Arrays.fill(own, CONSTANT);
    for (int input : inputs) {
      for (int j = 0; j < own.length; j++) {
        int end = listed ? field.start(j + 1) : j + 1;
        for (int k = listed ? field.start(j) : j; k < end; k++) {
          own[j] = Math.max(own[j], origins[input][listed ? field.column(k) : k]);
        }
      }
    }
    return own;
  }

  private static int[] numbered(int from, int size, int run) {
    int[] origins = new int[size];
    for (int i = 0; i < size; i++) {
      origins[i] = from + i / run;
    }
    return origins;
  }

  static int[] identity(int size) {
    return numbered(0, size, 1);
  }

  int size() {
    return neurons.length;
  }

  int count() {
    return neurons.length / positions;
  }

  int positions() {
    return positions;
  }

  int neuron(int channel, int position) {
    return neurons[channel * positions + position];
  }

  /** Turns partners of channels into partners of neurons, position by position. */
  int[] neuronPartners(int[] channelPartners, Channels second) {
    int[] partners = new int[neurons.length];
    Arrays.fill(partners, -1);
    for (int c = 0; c < channelPartners.length; c++) {
      for (int p = 0; p < positions && channelPartners[c] >= 0; p++) {
        partners[neuron(c, p)] = second.neuron(channelPartners[c], p);
      }
    }
    return partners;
  }
}
