package org.hexagondiff.tflite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Layouts;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that give tensors another shape, or join them. */
final class ShapeOperators {
  private ShapeOperators() {}

  static void reshape(OperatorCall call) {
    Value x = call.moved(0);
    boolean given =
        call.has(1)
            && call.held(1).value().rank() == 1
            && call.input(1).type() == ElementType.INT32;
    int[] shape = given ? call.integers(1) : call.options.integers(0);
    for (int a = 0; a < shape.length; a++) {
      if (shape[a] == -1) {
        shape[a] = x.size() / Math.max(1, Shapes.size(Shapes.with(shape, a, 1)));
      }
    }
    if (Shapes.size(shape) != x.size()) {
      throw Shapes.mismatch(x.shape(), shape);
    }
    call.give(x.reshaped(shape));
  }

  static void squeeze(OperatorCall call) {
    Value x = call.moved(0);
    int[] axes = call.options.integers(0);
    boolean[] dropped = Shapes.marked(axes, x.rank());
    for (int a = 0; a < dropped.length; a++) {
      if (dropped[a] && x.shape()[a] != 1) {
        throw OperatorCall.unsupported("squeeze_dims", Arrays.toString(axes));
      }
      dropped[a] |= axes.length == 0 && x.shape()[a] == 1;
    }
    call.give(x.reshaped(Shapes.without(x.shape(), dropped)));
  }

  static void expand(OperatorCall call) {
    call.give(withAxis(call.moved(0), call.integer(1)));
  }

  private static Value withAxis(Value x, int axis) {
    int at = Shapes.axis(axis, x.rank() + 1);
    Shapes.requireRank(x.rank() + 1);
    return x.reshaped(Shapes.spliced(x.shape(), at, new int[] {1}, at));
  }

  /** Its one option is the output's type. */
  static void shape(OperatorCall call) {
    int[] shape = call.held(0).shape();
    double[] lengths = call.budget.doubles(shape.length, a -> shape[a]);
    ElementType type =
        call.output().type() == ElementType.INT64 ? ElementType.INT64 : ElementType.INT32;
    call.give(new Constant(type, new int[] {shape.length}, lengths));
  }

  static void fill(OperatorCall call) {
    Value filler = call.moved(1);
    if (filler.rank() != 0) {
      throw call.input(1).refusal("must hold one number");
    }
    call.give(call.broadcast(filler, call.integers(0)));
  }

  static void broadcast(OperatorCall call) {
    call.give(call.broadcast(call.moved(0), call.integers(1)));
  }

  static void tile(OperatorCall call) {
    call.give(Layouts.tiled(call, call.moved(0), call.integers(1)));
  }

  static void transpose(OperatorCall call) {
    Value x = call.moved(0);
    int[] order = call.integers(1);
    if (order.length != x.rank()) {
      throw Shapes.mismatch(x.shape(), order);
    }
    Shapes.marked(order, x.rank());
    call.give(call.transposed(x, call.budget.ints(x.rank(), a -> Shapes.axis(order[a], x.rank()))));
  }

  static void concatenation(OperatorCall call) {
    OperatorCall.requireUnset("fused_activation_function", call.options.choice(1));
    call.followInputs();
    List<Value> parts = new ArrayList<>();
    for (int i = 0; i < call.inputCount(); i++) {
      if (call.held(i).value().rank() != call.held(0).value().rank()) {
        throw Shapes.mismatch(call.held(0).shape(), call.held(i).shape());
      }
      parts.add(call.moved(i));
    }
    int axis = call.axis(call.options.integer(0));
    call.give(call.joined(parts, axis));
  }

  static void pack(OperatorCall call) {
    if (call.inputCount() == 0 || call.options.integer(0) != call.inputCount()) {
      throw new Refusal("values_count is not the number of its inputs");
    }
    List<Value> parts = new ArrayList<>();
    for (int i = 0; i < call.inputCount(); i++) {
      parts.add(withAxis(call.moved(i), call.options.integer(1)));
    }
    call.give(call.joined(parts, call.options.integer(1)));
  }
}
