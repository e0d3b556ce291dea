package org.hexagondiff.tflite;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.lowering.Powers;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.lowering.litert.Clamp;
import org.hexagondiff.lowering.litert.IntegerArithmetic;
import org.hexagondiff.lowering.litert.IntegerConversion;
import org.hexagondiff.lowering.litert.IntegerCurves;
import org.hexagondiff.lowering.litert.IntegerFunctions;
import org.hexagondiff.lowering.litert.IntegerRectifiers;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that work on each element by itself. */
final class ElementwiseOperators {
  private ElementwiseOperators() {}

  static void arithmetic(OperatorCall call) {
    call.followInputs();
    Folding operation =
        switch (call.operator.kind()) {
          case "ADD" -> Folding.ADD;
          case "SUB" -> Folding.SUBTRACT;
          case "MUL" -> Folding.MULTIPLY;
          default -> Folding.DIVIDE;
        };
    Clamp clamp = call.fused(0);
    if (call.isQuantised() && operation != Folding.DIVIDE) {
      IntegerArithmetic kernel =
          new IntegerArithmetic(call.integer(clamp), call.coded(0), call.coded(1));
      boolean byShifts = call.options.isPresent() && (!call.options.has(1) || call.options.flag(1));
      call.give(
          operation == Folding.MULTIPLY
              ? kernel.product()
              : kernel.sum(operation == Folding.ADD ? 1 : -1, byShifts));
      return;
    }
    boolean counts = call.isOfIndices() && operation != Folding.DIVIDE;
    call.require(counts ? ElementType.INT32 : ElementType.FLOAT32, 0, 1);
    Value result = call.combined(operation, call.value(0), call.value(1));
    if (counts && result instanceof Constant known) {
      for (double value : known.values()) {
        if (!ElementType.INT32.holds(value)) {
          throw new Refusal("its result overflows int32");
        }
      }
    }
    call.give(clamp.of(call, result));
  }

  static void extremum(OperatorCall call) {
    call.followInputs();
    Extremum extremum = call.operator.kind().equals("MAXIMUM") ? Extremum.MAX : Extremum.MIN;
    call.give(extremum.of(call, call.moved(0), call.moved(1)));
  }

  static void ofTwo(OperatorCall call) {
    call.followInputs();
    boolean leaky = call.operator.kind().equals("PRELU");
    if (call.isQuantised()) {
      IntegerArithmetic kernel =
          new IntegerArithmetic(call.integer(Clamp.NONE), call.coded(0), call.coded(1));
      call.give(leaky ? kernel.leaky() : kernel.squaredDifference());
      return;
    }
    call.require(ElementType.FLOAT32, 0, 1);
    call.give(
        leaky
            ? Extremum.leaky(call, call.real(0), call.value(1))
            : Powers.of(call, call.real(call.minus(call.value(0), call.value(1))), 2));
  }

  /** The conditions of loops, on their counters. */
  static void condition(OperatorCall call) {
    boolean less = call.operator.kind().equals("LESS");
    Constant a = call.constant(0);
    Constant b = call.constant(1);
    for (int input = 0; input < 2; input++) {
      call.input(input).require(less ? ElementType.INT32 : ElementType.BOOL);
    }
    if (a.size() != 1 || b.size() != 1) {
      throw new Refusal("it is supported only as the condition of a loop");
    }
    boolean holds = less ? a.at(0) < b.at(0) : a.at(0) != 0 && b.at(0) != 0;
    int[] shape = (a.rank() > b.rank() ? a : b).shape();
    call.give(Constant.scalar(ElementType.BOOL, holds ? 1 : 0).reshaped(shape));
  }

  /** With SELECT, this is how the converter writes a SELU. */
  static void greater(OperatorCall call) {
    Value limit = call.value(1);
    if (call.input(0).isQuantised()) {
      if (call.constant(1).size() != 1) {
        throw call.input(1).refusal("must hold one number");
      }
      double threshold =
          IntegerFunctions.threshold(
              call.input(0).codes(), call.input(1).codes(), call.constant(1).at(0));
      limit = Constant.scalar(threshold).reshaped(limit.shape());
    } else {
      call.input(0).require(ElementType.FLOAT32);
      call.input(1).require(ElementType.FLOAT32);
    }
    Reals reals = new Reals(call);
    call.give(reals.exactly(ElementType.BOOL, reals.above(reals.minus(call.value(0), limit), 0)));
  }

  /** Only SELECT_V2 broadcasts as NumPy does. */
  static void select(OperatorCall call) {
    call.input(0).require(ElementType.BOOL);
    Value condition = call.value(0);
    Value yes = call.moved(1);
    Value no = call.moved(2);
    if (call.operator.kind().equals("SELECT") && !Arrays.equals(condition.shape(), yes.shape())) {
      throw Shapes.mismatch(condition.shape(), yes.shape());
    }
    Reals reals = new Reals(call);
    Value a = reals.of(yes);
    Value b = reals.of(no);
    call.give(reals.among(yes.type(), reals.where(reals.of(condition), a, b), a, b));
  }

  static void clip(OperatorCall call) {
    call.followInputs();
    Clamp clamp = Clamp.valueOf(call.operator.kind());
    call.give(
        call.isQuantised()
            ? IntegerRectifiers.clamped(call.integer(Clamp.NONE), call.coded(0), clamp)
            : clamp.of(call, floats(call)));
  }

  static void leakyRelu(OperatorCall call) {
    call.followInputs();
    float slope = call.options.number(0);
    if (!Float.isFinite(slope)) {
      throw OperatorCall.unsupported("alpha", slope);
    }
    call.give(
        call.isQuantised()
            ? IntegerRectifiers.leaky(call.integer(Clamp.NONE), call.coded(0), slope)
            : call.activated(floats(call), new Rectifier(slope + 0.0)));
  }

  static void curve(OperatorCall call) {
    if (!call.isQuantised()) {
      ofFloat(call);
      return;
    }
    call.followInputs();
    call.give(
        call.operator.kind().equals("HARD_SWISH")
            ? IntegerRectifiers.hardSwish(call.integer(Clamp.NONE), call.coded(0))
            : IntegerCurves.valueOf(call.operator.kind())
                .of(call.integer(Clamp.NONE), call.coded(0)));
  }

  static void function(OperatorCall call) {
    if (!call.isQuantised()) {
      ofFloat(call);
      return;
    }
    call.followInputs();
    IntegerFunctions kernel = new IntegerFunctions(call.integer(Clamp.NONE), call.coded(0));
    call.give(
        switch (call.operator.kind()) {
          case "ABS" -> kernel.abs();
          case "ELU" -> kernel.elu();
          case "EXP" -> kernel.exp();
          case "LOG" -> kernel.log();
          case "RSQRT" -> kernel.inverseRoot();
          default -> kernel.gelu(activation(call));
        });
  }

  static void ofFloat(OperatorCall call) {
    call.followInputs();
    Computed x = floats(call);
    call.give(
        switch (call.operator.kind()) {
          case "NEG" -> call.affine(x, -1, 0);
          case "SQRT" -> Powers.of(call, x, 0.5);
          case "RSQRT" -> Powers.of(call, x, -0.5);
          case "SQUARE" -> Powers.of(call, x, 2);
          default -> call.activated(x, activation(call));
        });
  }

  private static Activation activation(OperatorCall call) {
    return switch (call.operator.kind()) {
      case "LOGISTIC" -> Activations.SIGMOID;
      case "TANH" -> Activations.TANH;
      case "HARD_SWISH" -> Activations.HARD_SWISH;
      case "ABS" -> Rectifier.ABS;
      case "ELU" -> Activations.elu(1);
      case "EXP" -> Activations.EXP;
      case "LOG" -> Activations.LOG;
      case "SIN" -> Activations.SIN;
      case "COS" -> Activations.COS;
      case "GELU" -> call.options.flag(0) ? Activations.GELU_TANH : Activations.GELU;
      default -> throw new IllegalStateException(call.operator.kind() + " is no activation");
    };
  }

  private static Computed floats(OperatorCall call) {
    call.require(ElementType.FLOAT32, 0);
    return call.real(0);
  }

  static void quantize(OperatorCall call) {
    call.followInputs();
    if (call.input(0).isQuantised()) {
      call.give(IntegerConversion.ofCodes(call.integer(Clamp.NONE), call.coded(0)));
    } else {
      call.input(0).require(ElementType.FLOAT32);
      call.give(IntegerConversion.ofFloats(call.integer(Clamp.NONE), call.value(0)));
    }
  }

  /** A quantised tensor is held as its numbers already. */
  static void dequantize(OperatorCall call) {
    call.require(ElementType.FLOAT32);
    call.followInputs();
    if (call.input(0).isQuantised()) {
      call.give(call.value(0));
    } else {
      call.input(0).require(ElementType.FLOAT16);
      call.give(call.constant(0).typed(ElementType.FLOAT32));
    }
  }

  /** Only of small integers without a scale, such as pixels. Its options repeat the types. */
  static void cast(OperatorCall call) {
    call.require(ElementType.FLOAT32);
    ElementType from = call.input(0).type();
    if (call.input(0).isQuantised() || from.isFloating() || from.bits() > Short.SIZE) {
      throw new Refusal("a cast from " + from + " is not supported, or not with a scale");
    }
    call.followInputs();
    Computed codes = call.computed(call.value(0));
    call.give(new Computed(ElementType.FLOAT32, codes.shape(), codes.tensor()));
  }
}
