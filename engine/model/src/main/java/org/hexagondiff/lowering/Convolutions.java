package org.hexagondiff.lowering;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Convolutions over one or two spatial axes. A bias of a single 0 stands for none. */
public final class Convolutions {
  private Convolutions() {}

  /** The weights are [output channel, input channel of its group, taps...]. */
  public static Value of(
      NodeBuilder node, Computed x, Value weights, Value bias, Kernel kernel, int groups) {
    int[] shape = requireFit(x, weights, kernel, groups);
    int channels = shape[0];
    if ((long) groups * shape[1] != x.shape()[1]) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    requireBiases(bias, channels);
    Window window = kernel.window(x.shape(), channels, groups);
    int[] output = Kernel.outputShape(x.shape(), window);
    Value flat = weights.reshaped(channels, shape[1], window.taps());
    if (!(weights instanceof Constant && bias instanceof Constant stored)) {
      return node.plus(unfolded(node, x, flat, window), bias.reshaped(bias.size(), 1))
          .reshaped(output);
    }
    Constant ordered = (Constant) node.transposed(flat, 2, 1, 0);
    List<Value> images = new ArrayList<>();
    for (int n = 0; n < output[0]; n++) {
      images.add(
          ofImage(node, output[0] == 1 ? x : node.slice(x, 0, n, 1), window, ordered, stored));
    }
    return node.joined(images, 0);
  }

  /**
   * A transposed convolution: a plain one with mirrored weights, over an input spaced by zeros. The
   * weights are [input channel, output channel of its group, taps...].
   *
   * @param kernel its pads before each axis are cropped from the result
   * @param lengths the result's on each spatial axis
   */
  public static Value transposed(
      NodeBuilder node,
      Computed x,
      Constant weights,
      Constant bias,
      Kernel kernel,
      int groups,
      int[] lengths) {
    int[] shape = requireFit(x, weights, kernel, groups);
    if (shape[0] != x.shape()[1]) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    requireBiases(bias, groups * shape[1]);
    Indexing spaced = new Indexing(node.budget, x.shape());
    int axes = Kernel.axes(shape);
    for (int a = 0; a < axes; a++) {
      if (lengths[a] < 1) {
        throw new Refusal("the padding leaves no output");
      }
      int stride = kernel.strides()[a];
      int[] visited = node.budget.ints(Shapes.dimension(lengths[a] - 1L + kernel.span(a)));
      for (int i = 0; i < visited.length; i++) {
        int at = i + kernel.pads()[a] - (kernel.span(a) - 1);
        visited[i] =
            at >= 0 && at % stride == 0 && at / stride < x.shape()[2 + a] ? at / stride : -1;
      }
      spaced.visit(2 + a, visited);
    }
    Kernel plain =
        new Kernel(
            kernel.taps(), Shapes.filled(axes, 1), kernel.dilations(), new int[2 * axes], false);
    Window window = plain.window(spaced.shape(), groups * shape[1], groups);
    int[] grouped = {groups, shape[0] / groups, shape[1], window.taps()};
    Indexing mirrored = new Indexing(node.budget, grouped, new int[] {3, 1, 0, 2});
    mirrored.walk(0, window.taps() - 1, -1, window.taps());
    Constant ordered = (Constant) node.rearranged(weights.reshaped(grouped), mirrored);
    List<Value> images = new ArrayList<>();
    for (int n = 0; n < x.shape()[0]; n++) {
      images.add(ofImage(node, node.rearranged(x, spaced.walk(0, n, 1, 1)), window, ordered, bias));
    }
    return node.joined(images, 0);
  }

  /** Returns the shape of the weights. */
  private static int[] requireFit(Computed x, Value weights, Kernel kernel, int groups) {
    int[] shape = weights.shape();
    if (shape.length != Kernel.axes(x.shape()) + 2
        || weights.size() == 0
        || groups < 1
        || shape[0] % groups != 0) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    if (!Arrays.equals(kernel.taps(), Arrays.copyOfRange(shape, 2, shape.length))) {
      throw new Refusal("kernel_shape does not match the weights");
    }
    return shape;
  }

  private static void requireBiases(Value bias, int channels) {
    if (bias.size() != channels && !(bias instanceof Constant none && none.is(0))) {
      throw new Refusal("it has " + bias.size() + " biases for " + channels + " channels");
    }
  }

  private static Value ofImage(
      NodeBuilder node, Value image, Window window, Constant weights, Constant bias) {
    int[] output = Kernel.outputShape(image.shape(), window);
    Constant shifts = bias.broadcast(node.budget, new int[] {window.outputChannels()});
    Computed x = node.real(image);
    Layer layer = new Layer.Convolution(x.tensor(), window, weights.numbers(), shifts.values());
    return x.next(node.graph.add(node.name, layer, Constant.derivation(weights, shifts)))
        .reshaped(output);
  }

  /** For computed weights: a product with a copy of each window, as [image, channel, position]. */
  private static Value unfolded(NodeBuilder node, Computed x, Value kernels, Window window) {
    int positions = window.outputPositions();
    int inner = window.inputsPerGroup() * window.taps();
    int[] shape = {x.shape()[0], window.groups(), inner, positions};
    int[] sources = node.budget.ints(Shapes.size(shape));
    for (int j = 0; j < sources.length; j++) {
      int position = window.source(j % positions, j / positions % window.taps());
      int plane = j / positions / window.taps();
      sources[j] = position == Window.OUTSIDE ? -1 : plane * window.inputPositions() + position;
    }
    Value rows = kernels.reshaped(window.groups(), window.outputsPerGroup(), inner);
    return MatrixProducts.of(node, rows, node.selected(x, shape, sources))
        .reshaped(shape[0], window.outputChannels(), positions);
  }
}
