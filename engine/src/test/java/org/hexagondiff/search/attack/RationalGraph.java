package org.hexagondiff.search.attack;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;

/** The real values of a piecewise linear graph, straight from the definitions of its layers. */
public final class RationalGraph {
  private RationalGraph() {}

  public static BigDecimal[] output(Graph graph, double[] input) {
    BigDecimal[][] tensors = new BigDecimal[graph.nodes().size()][];
    tensors[0] = Arrays.stream(input).mapToObj(BigDecimal::new).toArray(BigDecimal[]::new);
    for (int t = 1; t < tensors.length; t++) {
      Layer layer = graph.layer(t);
      tensors[t] = new BigDecimal[layer.size()];
      Arrays.setAll(tensors[t], j -> neuron(layer, tensors, j));
    }
    return tensors[graph.output()];
  }

  private static BigDecimal neuron(Layer layer, BigDecimal[][] tensors, int j) {
    BigDecimal[] in = tensors[layer.inputs()[0]];
    if (layer instanceof Layer.Sum sum) {
      return in[j].add(tensors[sum.right()][j]);
    } else if (layer instanceof Layer.Nonlinear nonlinear) {
      return in[j].signum() < 0 ? times(in[j], ((Rectifier) nonlinear.activation()).leak()) : in[j];
    } else if (layer instanceof Layer.Quantize quantize) {
      return round(in[j], quantize.steps()[j]);
    } else if (layer instanceof Layer.Half) {
      return round(in[j], Float16.spacing(in[j].doubleValue()));
    } else if (layer instanceof Layer.Dense dense) {
      BigDecimal sum = new BigDecimal(dense.bias()[j]);
      for (int i = 0; i < in.length; i++) {
        sum = sum.add(times(in[i], dense.weights()[i * dense.size() + j]));
      }
      return sum;
    } else if (layer instanceof Layer.Sparse sparse) {
      BigDecimal sum = new BigDecimal(sparse.bias()[j]);
      for (int k = sparse.starts()[j]; k < sparse.starts()[j + 1]; k++) {
        sum = sum.add(times(in[sparse.columns()[k]], sparse.weights()[k]));
      }
      return sum;
    }
    return convolved((Layer.Convolution) layer, in, j);
  }

  private static BigDecimal convolved(Layer.Convolution layer, BigDecimal[] in, int j) {
    Window window = layer.window();
    int channel = j / window.outputPositions();
    int row = j % window.outputPositions() / window.columns().output();
    int column = j % window.columns().output();
    BigDecimal sum = new BigDecimal(layer.bias()[channel]);
    for (int c = 0; c < window.inputsPerGroup(); c++) {
      int source = channel / window.outputsPerGroup() * window.inputsPerGroup() + c;
      for (int tap = 0; tap < window.taps(); tap++) {
        int y = window.rows().source(row, tap / window.columns().taps());
        int x = window.columns().source(column, tap % window.columns().taps());
        if (y >= 0 && y < window.rows().input() && x >= 0 && x < window.columns().input()) {
          BigDecimal value =
              in[(source * window.rows().input() + y) * window.columns().input() + x];
          sum =
              sum.add(
                  times(
                      value,
                      layer
                          .weights()[
                          (tap * window.inputsPerGroup() + c) * window.outputChannels()
                              + channel]));
        }
      }
    }
    return sum;
  }

  private static BigDecimal round(BigDecimal value, double step) {
    return times(value.divide(new BigDecimal(step), 0, RoundingMode.HALF_EVEN), step);
  }

  private static BigDecimal times(BigDecimal value, double factor) {
    return value.multiply(new BigDecimal(factor));
  }
}
