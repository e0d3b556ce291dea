package org.hexagondiff.onnx.operator.quantised;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * A mean or a resizing of codes, and the quantiser of their own scale after it, in onnxruntime. Its
 * inputs are the node's, then the scale and the zero point.
 *
 * @param truncates whether it runs on the codes, and not in float32
 * @param wiring equal for graphs in which a session is sure to pick the same kernel
 */
public record Averaged(OnnxOperator operator, boolean truncates, String wiring)
    implements OnnxOperator {
  /** A resizing by powers of two, up to 16 on each of three axes, gives multiples of this part. */
  private static final int PARTS = 1 << 15;

  private static final Set<String> EVEN = Set.of("half_pixel", "pytorch_half_pixel", "asymmetric");

  @Override
  public Value lower(NodeCall call) {
    @Nullable Value[] inputs = new Value[call.inputCount() - 2];
    Arrays.setAll(inputs, call::optional);
    Computed y = call.real(call.apply(operator, inputs));
    Grid grid = QLinear.output(call, y, inputs.length);
    return QLinear.quantised(call, y, grid, truncates ? cut(call, y, grid) : tipped(call, y, grid));
  }

  /** Many such results are exact ties, which the order of a float32 sum then decides. */
  private RoundingRule tipped(NodeCall call, Computed y, Grid grid) {
    int taps = Shapes.size(call.attributes.integers("kernel_shape", new int[0]));
    double roundings = 16.0 + Math.max(taps, call.value(0).size() / y.size());
    return within((grid.codes().greatest - grid.codes().least) * roundings * 0x1p-23);
  }

  private RoundingRule cut(NodeCall call, Computed y, Grid grid) {
    String mapping = call.attributes.text("coordinate_transformation_mode", "half_pixel");
    if (!call.attributes.text("mode", "").equals("linear")
        || call.attributes.flag("antialias", false)
        || mapping.equals("tf_crop_and_resize")) {
      throw new Refusal("a default session runs it on codes; give its output a scale of its own");
    }
    if (call.opset < 11 || !EVEN.contains(mapping) || !byPowersOfTwo(call, y)) {
      // With the channels last, weights have ten bits: a quarter of a step on each axis.
      return within(1);
    }
    long zero = (long) grid.zeros().at(0);
    return new RoundingRule.OfCodes(
        "truncated to zero " + zero,
        List.of(new RoundingRule.Operand(y.tensor(), grid.steps().at(0) / PARTS)),
        (j, lower, upper) -> 0.5,
        (in, out) -> Arrays.setAll(out, j -> (in[0][j] + zero * PARTS) / PARTS - zero));
  }

  private static boolean byPowersOfTwo(NodeCall call, Computed y) {
    boolean all = call.attributes.text("keep_aspect_ratio_policy", "stretch").equals("stretch");
    for (int axis = 0; axis < y.rank(); axis++) {
      all &= isSmallPowerOfTwo((double) y.shape()[axis] / call.value(0).shape()[axis]);
    }
    double[] scales = call.has(2) ? call.constant(2).values() : new double[0];
    return all && Arrays.stream(scales).allMatch(Averaged::isSmallPowerOfTwo);
  }

  private static boolean isSmallPowerOfTwo(double scale) {
    return scale <= 16 && scale == Math.scalb(1.0, Math.getExponent(scale));
  }

  private RoundingRule within(double excess) {
    return new RoundingRule.OfCodes(excess + wiring, List.of(), (j, lower, upper) -> excess, null);
  }
}
