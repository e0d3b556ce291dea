package org.hexagondiff.onnx.operator.integer;

import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/**
 * What onnxruntime loses in a sum of uint8 times int8 on a CPU without VNNI, where each two
 * neighbouring products are added in 16 bits. A pair whose weights can pass that limit becomes a
 * ReLU of what lies beyond it, so the loss is exact, and zero wherever the codes stay small.
 */
public final class Saturation {
  private static final String CAUSE = "saturates the sum of two products at 16 bits";
  private static final String CURE =
      "quantise with reduce_range, or set the session option session.x64quantprecision";

  private static final int LARGEST_CODE = 255;
  private static final int MOST_PAIRS = 1 << 22;

  private final NodeCall call;
  private final Constant weights;
  private final Window window;

  /** Whether the tensors are matrices, which have their channels last. */
  private final boolean matrix;

  private Saturation(NodeCall call, Constant weights, Window window, boolean matrix) {
    this.call = call;
    this.weights = weights;
    this.window = window;
    this.matrix = matrix;
  }

  /** For a convolution's stored codes, in ONNX's order. */
  public static Saturation ofConvolution(NodeCall call, Constant weights, Window window) {
    return new Saturation(call, weights, window, false);
  }

  /** For so many rows times a matrix of stored codes. */
  public static Saturation ofRows(NodeCall call, Constant weights, int rows, int inner) {
    Window.Axis one = Window.Axis.pointwise(1);
    Window window = new Window(inner, weights.size() / inner, 1, one, Window.Axis.pointwise(rows));
    return new Saturation(call, weights, window, true);
  }

  /** Whether a product of codes of these types is computed by the instruction that saturates. */
  public static boolean concerns(ElementType left, ElementType right) {
    return left == ElementType.UINT8 && right == ElementType.INT8;
  }

  /** For a product that may saturate in a way that is not followed. */
  public static void refuse(NodeCall call) {
    if (call.departs(Backend.ONNXRUNTIME_AVX2, CAUSE, CURE)) {
      throw new Refusal("it may saturate at 16 bits, which is not followed here; " + CURE);
    }
  }

  /** Whether some codes would saturate it. A depthwise convolution widens each product. */
  public boolean isPossible() {
    boolean depthwise = !matrix && window.inputsPerGroup() == 1 && window.outputsPerGroup() == 1;
    return !depthwise && pairs() > 0;
  }

  /** Notes the departure if there is one, and returns whether this reading must follow it. */
  public boolean applies() {
    return isPossible() && call.departs(Backend.ONNXRUNTIME_AVX2, CAUSE, CURE);
  }

  private long pairs() {
    long pairs = 0;
    for (int channel = 0; channel < window.outputChannels(); channel++) {
      for (int k = 0; k + 1 < window.filterSize(); k += 2) {
        pairs += Math.abs(side(channel, k));
      }
    }
    return pairs;
  }

  /** The sign of the limit that a pair of terms can pass, or 0. */
  private int side(int channel, int k) {
    double sum = LARGEST_CODE * (weight(channel, k) + weight(channel, k + 1));
    return sum > Short.MAX_VALUE ? 1 : sum < Short.MIN_VALUE ? -1 : 0;
  }

  /** The kernels run through a filter tap by tap, and through the channels within each tap. */
  private double weight(int channel, int k) {
    int inputs = window.inputsPerGroup();
    return weights.at(
        matrix
            ? k * window.outputChannels() + channel
            : (channel * inputs + k % inputs) * window.taps() + k / inputs);
  }

  /** The neuron that a term reads, or -1 for the padding, which holds the zero point. */
  private int source(int image, int channel, int position, int k) {
    int inputs = window.inputsPerGroup();
    if (matrix) {
      return position * inputs + k;
    }
    int at = window.source(position, k / inputs);
    int plane = image * window.inputChannels() + channel / window.outputsPerGroup() * inputs;
    return at == Window.OUTSIDE ? -1 : (plane + k % inputs) * window.inputPositions() + at;
  }

  /**
   * What the runtime's sums exceed the true ones by, times {@code unit} and each channel's scale.
   *
   * @param x holds {@code (code - zero) * unit}, for a float32 unit
   * @param sums a tensor of the result's shape
   */
  public Computed change(Computed x, double unit, double zero, Constant scales, Value sums) {
    int channels = window.outputChannels();
    int positions = window.outputPositions();
    long count = pairs() * (sums.size() / channels);
    if (count > MOST_PAIRS) {
      throw new Refusal(count + " sums of two products may saturate, too many to follow; " + CURE);
    }
    SparseRows beyond = new SparseRows(call.budget, (int) count, 2 * count);
    SparseRows lost = new SparseRows(call.budget, sums.size(), count);
    int pair = 0;
    for (int j = 0; j < sums.size(); j++) {
      int channel = matrix ? j % channels : j / positions % channels;
      int position = matrix ? j / channels : j % positions;
      int image = j / positions / channels;
      for (int k = 0; k + 1 < window.filterSize(); k += 2) {
        int side = side(channel, k);
        if (side != 0) {
          double first = side * weight(channel, k);
          double second = side * weight(channel, k + 1);
          beyond.term(source(image, channel, position, k), first);
          beyond.term(source(image, channel, position, k + 1), second);
          double limit = side > 0 ? Short.MAX_VALUE : -Short.MIN_VALUE;
          beyond.endRow(((first + second) * zero - limit) * unit);
          lost.term(pair++, -side * scales.at(channel));
        }
      }
      lost.endRow(0);
    }
    int excess = call.graph.add(call.name, beyond.over(x.tensor()));
    int passed = call.graph.activate(call.name, excess, Rectifier.RELU);
    return new Computed(sums.type(), sums.shape(), call.graph.add(call.name, lost.over(passed)));
  }
}
