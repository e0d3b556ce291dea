package org.hexagondiff.onnx.operator.layout;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Moves square blocks of an image between its channels and its positions. */
enum Blocks implements OnnxOperator {
  DEPTH_TO_SPACE,
  SPACE_TO_DEPTH;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    int side = call.attributes.integer("blocksize");
    if (x.rank() != 4 || side < 1) {
      throw new Refusal("it needs 4 dimensions and a positive blocksize");
    }
    int area = Shapes.dimension((long) side * side);
    int[] s = x.shape();
    if (this == SPACE_TO_DEPTH) {
      int[] cut = {s[0], s[1], s[2] / side, side, s[3] / side, side};
      return moved(call, x, cut, 0, 3, 5, 1, 2, 4).reshaped(s[0], s[1] * area, cut[2], cut[4]);
    }
    String mode = call.attributes.text("mode", "DCR");
    int channels = s[1] / area;
    Value spread =
        switch (mode) {
          case "DCR" ->
              moved(call, x, new int[] {s[0], side, side, channels, s[2], s[3]}, 0, 3, 4, 1, 5, 2);
          case "CRD" ->
              moved(call, x, new int[] {s[0], channels, side, side, s[2], s[3]}, 0, 1, 4, 2, 5, 3);
          default -> throw Attributes.unsupported("mode", mode);
        };
    return spread.reshaped(s[0], channels, s[2] * side, s[3] * side);
  }

  private static Value moved(NodeCall call, Value x, int[] cut, int... order) {
    if (Shapes.size(cut) != x.size()) {
      throw new Refusal(
          "the shape " + Arrays.toString(x.shape()) + " does not split into its blocks");
    }
    return call.transposed(x.reshaped(cut), order);
  }
}
