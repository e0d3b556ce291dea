package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;

/** The ways of rounding to a whole number. Floor and Ceil of a computed tensor are two of them. */
public enum Rounding implements OnnxOperator {
  HALF_EVEN,
  FLOOR,
  CEIL,
  /** Away from zero. */
  UP,
  /** Towards zero. */
  DOWN,
  HALF_UP,
  HALF_DOWN;

  @Override
  public Value lower(NodeCall call) {
    return of(call, call.real(0));
  }

  /** Adding the half rounds, as it does in a float32 runtime. */
  public float of(float x) {
    double size = Math.abs(x);
    return (float)
        switch (this) {
          case HALF_EVEN -> Math.rint(x);
          case FLOOR -> Math.floor(x);
          case CEIL -> Math.ceil(x);
          case UP -> Math.copySign(Math.ceil(size), x);
          case DOWN -> Math.copySign(Math.floor(size), x);
          case HALF_UP -> Math.copySign(Math.floor((float) (size + 0.5)), x);
          case HALF_DOWN -> Math.copySign(Math.ceil((float) (size - 0.5)), x);
        };
  }

  public Computed of(NodeBuilder node, Computed x) {
    return switch (this) {
      case HALF_EVEN -> node.rounded(x);
      case FLOOR -> floor(node, x);
      case CEIL -> negated(node, floor(node, negated(node, x)));
      case UP -> CEIL.mirrored(node, x, -0.5);
      case DOWN -> FLOOR.mirrored(node, x, 0.5);
      case HALF_UP -> FLOOR.mirrored(node, x, 0);
      case HALF_DOWN -> CEIL.mirrored(node, x, 0);
    };
  }

  /**
   * The nearest integer to {@code x - 1/2} is the floor, but for a tie that goes down to even. The
   * tie is mended within the rest, which so stays between -1 and 0: a step beside the rounding
   * would double the error that a bound allows.
   */
  private static Computed floor(NodeBuilder node, Computed x) {
    Computed nearest = node.rounded(shifted(node, x, -0.5));
    Computed rest = node.real(node.minus(nearest, x));
    return node.real(node.plus(x, node.activated(rest, Activations.FLOOR_REST)));
  }

  /** The same rounding of both signs, of which the one that does not apply gives zero. */
  private Computed mirrored(NodeBuilder node, Computed x, double start) {
    return node.real(node.minus(from(node, x, start), from(node, negated(node, x), start)));
  }

  /** Numbers up to the start rest halfway between two jumps, where no bound straddles one. */
  private Computed from(NodeBuilder node, Computed x, double start) {
    Computed excess = node.activated(shifted(node, x, -start), Rectifier.RELU);
    return of(node, shifted(node, excess, this == FLOOR ? 0.5 : -0.5));
  }

  private static Computed shifted(NodeBuilder node, Computed x, double shift) {
    return node.affine(x, Constant.scalar(1), Constant.scalar(shift));
  }

  private static Computed negated(NodeBuilder node, Computed x) {
    return node.scaled(x, Constant.scalar(-1));
  }
}
