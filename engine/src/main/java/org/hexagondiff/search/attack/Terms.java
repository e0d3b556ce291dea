package org.hexagondiff.search.attack;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;

/** One neuron of an affine layer at a time, as a bias and a list of weighted inputs. */
final class Terms {
  int count;
  int[] columns = new int[16];
  double[] weights = new double[16];
  double bias;

  /** Lists the terms of a neuron of a dense, sparse or convolution layer, leaving out zeros. */
  void list(Layer layer, int neuron) {
    count = 0;
    if (layer instanceof Layer.Dense dense) {
      bias = dense.bias()[neuron];
      for (int i = 0, inputs = dense.inputSize(); i < inputs; i++) {
        add(i, dense.weights()[i * dense.size() + neuron]);
      }
    } else if (layer instanceof Layer.Sparse sparse) {
      bias = sparse.bias()[neuron];
      for (int k = sparse.starts()[neuron]; k < sparse.starts()[neuron + 1]; k++) {
        add(sparse.columns()[k], sparse.weights()[k]);
      }
    } else {
      list((Layer.Convolution) layer, neuron);
    }
  }

  private void list(Layer.Convolution layer, int neuron) {
    Window window = layer.window();
    Window.Axis down = window.rows();
    Window.Axis across = window.columns();
    int channel = neuron / window.outputPositions();
    int position = neuron % window.outputPositions();
    int inputs = window.inputsPerGroup();
    int firstInput = channel / window.outputsPerGroup() * inputs;
    bias = layer.bias()[channel];
    for (int tap = 0; tap < window.taps(); tap++) {
      int y = down.source(position / across.output(), tap / across.taps());
      int x = across.source(position % across.output(), tap % across.taps());
      if (y < 0 || y >= down.input() || x < 0 || x >= across.input()) {
        continue;
      }
      int row = window.weightIndex(tap, 0, channel);
      for (int c = 0; c < inputs; c++) {
        add(
            (firstInput + c) * window.inputPositions() + y * across.input() + x,
            layer.weights()[row + c * window.outputChannels()]);
      }
    }
  }

  private void add(int column, double weight) {
    if (weight == 0) {
      return;
    }
    if (count == columns.length) {
      columns = Arrays.copyOf(columns, 2 * count);
      weights = Arrays.copyOf(weights, 2 * count);
    }
    columns[count] = column;
    weights[count++] = weight;
  }
}
