package org.hexagondiff.pair;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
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
    Origins cases = new Origins(union.size());
    for (int t = 0; t < union.size(); t++) {
      cases.origins[t] = union.layer(t).accept(cases);
    }
    return cases.origins;
  }

  private static final class Origins implements Layer.Visitor<int[]> {
    final int[][] origins;
    private int next;

    Origins(int tensors) {
      origins = new int[tensors][];
    }

    private int[] fresh(Layer layer, int run) {
      int[] numbers = numbered(next, layer.size(), run);
      next += layer.size() / run;
      return numbers;
    }

    @Override
    public int[] input(Layer.Input layer) {
      return fresh(layer, 1);
    }

    @Override
    public int[] dense(Layer.Dense layer) {
      return fresh(layer, 1);
    }

    @Override
    public int[] convolution(Layer.Convolution layer) {
      return fresh(layer, layer.window().outputPositions());
    }

    @Override
    public int[] sparse(Layer.Sparse layer) {
      return latest(layer, origins[layer.input()]);
    }

    @Override
    public int[] sum(Layer.Sum layer) {
      return latest(origins[layer.left()], origins[layer.right()]);
    }

    @Override
    public int[] nonlinear(Layer.Nonlinear layer) {
      return origins[layer.input()];
    }

    @Override
    public int[] quantize(Layer.Quantize layer) {
      return origins[layer.input()];
    }

    @Override
    public int[] half(Layer.Half layer) {
      return origins[layer.input()];
    }

    @Override
    public int[] product(Layer.Product layer) {
      return layer.isElementwise()
          ? latest(origins[layer.left()], origins[layer.right()])
          : fresh(layer, 1);
    }

    @Override
    public int[] softmax(Layer.Softmax layer) {
      return fresh(layer, 1);
    }
  }

  private static int[] numbered(int from, int size, int run) {
    int[] origins = new int[size];
    for (int i = 0; i < size; i++) {
      origins[i] = from + i / run;
    }
    return origins;
  }

  private static int[] latest(Layer.Sparse sparse, int[] read) {
    int[] starts = sparse.starts();
    int[] columns = sparse.columns();
    int[] origins = new int[sparse.size()];
    for (int j = 0; j < origins.length; j++) {
      origins[j] = CONSTANT;
      for (int k = starts[j]; k < starts[j + 1]; k++) {
        origins[j] = Math.max(origins[j], read[columns[k]]);
      }
    }
    return origins;
  }

  private static int[] latest(int[] left, int[] right) {
    int[] origins = new int[left.length];
    for (int j = 0; j < origins.length; j++) {
      origins[j] = Math.max(left[j], right[j]);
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
