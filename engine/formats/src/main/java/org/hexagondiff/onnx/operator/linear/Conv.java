package org.hexagondiff.onnx.operator.linear;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.layout.Concat;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** A convolution over one or two spatial axes. */
public final class Conv implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    Value kernels = call.value(1);
    int[] shape = kernels.shape();
    if (shape.length != x.rank() || shape.length < 2 || kernels.size() == 0) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    int[] kernel = Arrays.copyOfRange(shape, 2, shape.length);
    if (!Arrays.equals(kernel, call.attributes.integers("kernel_shape", kernel))) {
      throw new Refusal("kernel_shape does not match the weights");
    }
    Sliding sliding = Sliding.of(call, x.shape(), kernel, false);
    int groups = call.attributes.integer("group", 1);
    int channels = shape[0];
    if (groups < 1 || (long) groups * shape[1] != x.shape()[1] || channels % groups != 0) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    Value bias = call.has(2) ? call.value(2) : Constant.scalar(0);
    if (bias.size() != channels && !(bias instanceof Constant none && none.is(0))) {
      throw new Refusal("it has " + bias.size() + " biases for " + channels + " channels");
    }
    int[] output = sliding.outputShape(x.shape(), channels);
    Shapes.size(output);
    Window window = new Window(x.shape()[1], channels, groups, sliding.rows(), sliding.columns());
    Value flat = kernels.reshaped(channels, shape[1], Shapes.size(kernel));
    if (!(kernels instanceof Constant && bias instanceof Constant stored)) {
      Value products = unfolded(call, x, flat, window);
      return Binary.of(call, Folding.ADD, products, bias.reshaped(bias.size(), 1)).reshaped(output);
    }
    Constant weights = (Constant) call.transposed(flat, 2, 1, 0);
    Constant shifts = stored.broadcast(call.budget, new int[] {channels});
    List<Value> images = new ArrayList<>();
    for (int n = 0; n < output[0]; n++) {
      Value image =
          output[0] == 1
              ? x
              : call.rearranged(x, new Indexing(call.budget, x.shape()).walk(0, n, 1, 1));
      Layer layer =
          new Layer.Convolution(
              call.real(image).tensor(), window, weights.values(), shifts.values());
      int tensor = call.graph.add(call.name, layer, Constant.recipe(weights, shifts));
      images.add(x.next(tensor).reshaped(Shapes.with(output, 0, 1)));
    }
    return Concat.of(call, images, 0);
  }

  /** For computed weights: a product with a copy of each window, as [image, channel, position]. */
  private static Value unfolded(NodeCall call, Computed x, Value kernels, Window window) {
    int positions = window.outputPositions();
    int inner = window.inputsPerGroup() * window.taps();
    int[] shape = {x.shape()[0], window.groups(), inner, positions};
    int[] sources = call.budget.ints(Shapes.size(shape));
    for (int j = 0; j < sources.length; j++) {
      int position = window.source(j % positions, j / positions % window.taps());
      int plane = j / positions / window.taps();
      sources[j] = position == Window.OUTSIDE ? -1 : plane * window.inputPositions() + position;
    }
    Value rows = kernels.reshaped(window.groups(), window.outputsPerGroup(), inner);
    return MatMul.product(call, rows, call.selected(x, shape, sources))
        .reshaped(shape[0], window.outputChannels(), positions);
  }
}
