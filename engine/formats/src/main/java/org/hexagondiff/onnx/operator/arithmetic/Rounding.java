package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Rectifier;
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

  public Computed of(NodeCall call, Computed x) {
    return switch (this) {
      case HALF_EVEN -> call.rounded(x);
      case FLOOR -> floor(call, x);
      case CEIL -> negated(call, floor(call, negated(call, x)));
      case UP -> CEIL.mirrored(call, x, 0);
      case DOWN -> FLOOR.mirrored(call, x, 0);
      case HALF_UP -> FLOOR.mirrored(call, x, 0.5);
      case HALF_DOWN -> CEIL.mirrored(call, x, -0.5);
    };
  }

  /**
   * The nearest integer to {@code x - 1/2} is the floor, but for a tie that goes down to even. The
   * tie is mended within the rest, which so stays between -1 and 0: a step beside the rounding
   * would double the error that a bound allows.
   */
  private static Computed floor(NodeCall call, Computed x) {
    Computed nearest = call.rounded(shifted(call, x, -0.5));
    Computed rest = call.real(call.minus(nearest, x));
    return call.real(call.plus(x, call.activated(rest, Activations.FLOOR_REST)));
  }

  /** Rounds the shifted size of each number, and gives it the number's sign. */
  private Computed mirrored(NodeCall call, Computed x, double shift) {
    Computed above = call.activated(x, Rectifier.RELU);
    Computed below = call.activated(negated(call, x), Rectifier.RELU);
    return call.real(
        call.minus(of(call, shifted(call, above, shift)), of(call, shifted(call, below, shift))));
  }

  private static Computed shifted(NodeCall call, Computed x, double shift) {
    return call.affine(x, Constant.scalar(1), Constant.scalar(shift));
  }

  private static Computed negated(NodeCall call, Computed x) {
    return call.scaled(x, Constant.scalar(-1));
  }
}
