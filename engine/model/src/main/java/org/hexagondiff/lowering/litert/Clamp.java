package org.hexagondiff.lowering.litert;

import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.tensor.Value;

/** An activation that only keeps values within two limits. */
public enum Clamp {
  NONE(Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY),
  RELU(0, Float.POSITIVE_INFINITY),
  RELU6(0, 6),
  RELU_N1_TO_1(-1, 1),
  RELU_0_TO_1(0, 1);

  final float lower;
  final float upper;

  Clamp(float lower, float upper) {
    this.lower = lower;
    this.upper = upper;
  }

  /** Applies it to real numbers. */
  public Value of(NodeBuilder node, Value x) {
    return switch (this) {
      case NONE -> x;
      case RELU -> node.activated(node.real(x), Rectifier.RELU);
      default -> Extremum.clipped(node, node.real(x), lower, upper);
    };
  }

  /** The level of a limit. XNNPACK adds the zero point before it rounds, with ties to even. */
  static long level(float limit, Codes codes, boolean delegated) {
    float steps = Math.max(-0x1p32f, Math.min(0x1p32f, limit / codes.scale()));
    return codes.saturated(
        delegated
            ? (long) Math.rint(steps + codes.zero()) - codes.zero()
            : FixedPoint.nearest(steps));
  }
}
