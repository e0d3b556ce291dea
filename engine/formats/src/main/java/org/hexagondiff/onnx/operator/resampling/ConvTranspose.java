package org.hexagondiff.onnx.operator.resampling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.layout.Concat;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A transposed convolution: a plain one with mirrored kernels, over an input spaced by zeros. */
final class ConvTranspose implements OnnxOperator {
  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return Set.of(0).containsAll(varying) ? null : "with computed weights";
  }

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    Constant kernels = call.constant(1);
    int[] shape = kernels.shape();
    int axes = x.rank() - 2;
    if (axes != 1 && axes != 2) {
      throw new Refusal("its input has " + x.rank() + " dimensions; 3 or 4 are supported");
    }
    int groups = call.attributes.integer("group", 1);
    if (shape.length != x.rank()
        || kernels.size() == 0
        || shape[0] != x.shape()[1]
        || groups < 1
        || shape[0] % groups != 0) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    int[] kernel = Arrays.copyOfRange(shape, 2, shape.length);
    if (!Arrays.equals(kernel, call.attributes.integers("kernel_shape", kernel))) {
      throw new Refusal("kernel_shape does not match the weights");
    }
    int channels = groups * shape[1];
    Constant bias = call.has(2) ? call.constant(2) : Constant.scalar(0);
    if (call.has(2) && bias.size() != channels) {
      throw new Refusal("it has " + bias.size() + " biases for " + channels + " channels");
    }
    bias = bias.broadcast(call.budget, new int[] {channels});

    Indexing spaced = new Indexing(call.budget, x.shape());
    Window.Axis[] slides = {Sliding.POINT, Sliding.POINT};
    int[] output = Shapes.with(Shapes.with(x.shape(), 0, 1), 1, channels);
    for (int a = 0; a < axes; a++) {
      slides[2 - axes + a] = space(call, spaced, a, axes, x.shape()[2 + a], kernel[a]);
      output[2 + a] = slides[2 - axes + a].output();
    }
    Shapes.size(output);
    Window window = new Window(shape[0], channels, groups, slides[0], slides[1]);
    int[] grouped = {groups, shape[0] / groups, shape[1], window.taps()};
    Indexing mirrored = new Indexing(call.budget, grouped, new int[] {3, 1, 0, 2});
    mirrored.walk(0, window.taps() - 1, -1, window.taps());
    Constant weights = (Constant) call.rearranged(kernels.reshaped(grouped), mirrored);

    List<Value> images = new ArrayList<>();
    for (int n = 0; n < x.shape()[0]; n++) {
      int image = call.real(call.rearranged(x, spaced.walk(0, n, 1, 1))).tensor();
      Layer layer = new Layer.Convolution(image, window, weights.values(), bias.values());
      images.add(
          x.next(call.graph.add(call.name, layer, Constant.recipe(weights, bias)))
              .reshaped(output));
    }
    return Concat.of(call, images, 0);
  }

  /** Spaces and pads one axis of the input, and returns how the kernel slides over the result. */
  private static Window.Axis space(
      NodeCall call, Indexing spaced, int a, int axes, int length, int taps) {
    int stride = Sliding.listed(call, "strides", axes, 1)[a];
    int dilation = Sliding.listed(call, "dilations", axes, 1)[a];
    int extra = Sliding.listed(call, "output_padding", axes, 0)[a];
    int[] pads = Sliding.listed(call, "pads", 2 * axes, 0);
    int span = Shapes.dimension((taps - 1L) * dilation + 1);
    int whole = Shapes.dimension((length - 1L) * stride + span + extra);
    String mode = call.attributes.text("auto_pad", "NOTSET");
    boolean same = mode.equals("SAME_UPPER") || mode.equals("SAME_LOWER");
    boolean explicit = mode.equals("NOTSET") || mode.isEmpty();
    if (!same && !explicit && !mode.equals("VALID")) {
      throw Attributes.unsupported("auto_pad", mode);
    }
    if (!explicit && !Arrays.equals(pads, new int[pads.length])) {
      throw new Refusal("pads and auto_pad cannot both be given");
    }
    int before = pads[a];
    int output = whole - before - pads[axes + a];
    if (same || call.attributes.has("output_shape")) {
      output =
          call.attributes.has("output_shape")
              ? asked(call, a, axes)
              : Shapes.dimension((long) length * stride);
      if (output > whole && !call.attributes.has("output_shape")) {
        throw Attributes.disputed("auto_pad with a stride that is longer than the kernel");
      }
      if ((long) output - whole >= stride) {
        throw new Refusal("output_shape is too large for the input");
      }
      int total = Math.max(0, whole - output);
      before = mode.equals("SAME_UPPER") ? total / 2 : total - total / 2;
    }
    if (output < 1) {
      throw new Refusal("the padding leaves no output");
    }
    int[] visited = call.budget.ints(Shapes.dimension((long) output + span - 1));
    for (int i = 0; i < visited.length; i++) {
      int at = i + before - (span - 1);
      visited[i] = at >= 0 && at % stride == 0 && at / stride < length ? at / stride : -1;
    }
    spaced.visit(2 + a, visited);
    return new Window.Axis(visited.length, output, taps, 1, dilation, 0);
  }

  /** Some exporters list the batch and the channels too. */
  private static int asked(NodeCall call, int a, int axes) {
    int[] sizes = call.attributes.integers("output_shape");
    if (sizes.length != axes && sizes.length != axes + 2) {
      throw Attributes.unsupported("output_shape", Arrays.toString(sizes));
    }
    return sizes[sizes.length - axes + a];
  }
}
