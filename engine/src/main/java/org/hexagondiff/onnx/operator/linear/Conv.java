package org.hexagondiff.onnx.operator.linear;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A convolution over one or two spatial axes. */
public final class Conv implements Operator {
  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    Constant kernels = call.constant(1);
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
    if (x.shape()[0] != 1) {
      throw new Refusal("a batch of " + x.shape()[0] + " is not supported: export with 1");
    }
    Value flat = kernels.reshaped(channels, shape[1], Shapes.size(kernel));
    Constant weights = (Constant) call.transposed(flat, 2, 1, 0);
    Constant bias = call.has(2) ? call.constant(2) : Constant.scalar(0);
    if (bias.size() != channels && !bias.is(0)) {
      throw new Refusal("it has " + bias.size() + " biases for " + channels + " channels");
    }
    bias = bias.broadcast(call.budget, new int[] {channels});
    int[] output = sliding.outputShape(x.shape(), channels);
    Shapes.size(output);
    Window window = new Window(x.shape()[1], channels, groups, sliding.rows(), sliding.columns());
    Layer layer = new Layer.Convolution(x.tensor(), window, weights.values(), bias.values());
    return x.next(call.graph.add(call.name, layer, Constant.recipe(weights, bias)))
        .reshaped(output);
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.contains(1) ? "with computed weights" : null;
  }
}
