package org.hexagondiff.onnx.operator.choice;

import java.util.Arrays;
import java.util.Locale;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Hull;
import org.hexagondiff.lowering.Lookup;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.lowering.Update;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that take or place elements where computed indices or conditions say. */
enum ComputedChoices implements OnnxOperator {
  WHERE,
  GATHER,
  GATHER_ELEMENTS,
  GATHER_ND,
  SCATTER_ELEMENTS,
  SCATTER_ND;

  @Override
  public Value lower(NodeCall call) {
    Reals reals = new Reals(call);
    Value data = call.value(0);
    Value indices = call.value(1);
    return switch (this) {
      case WHERE -> where(reals, data, indices, call.value(2));
      case GATHER -> gather(reals, data, indices, axis(call));
      case GATHER_ELEMENTS -> gatherElements(reals, data, indices, axis(call));
      case GATHER_ND ->
          gatherSlices(reals, data, indices, call.attributes.integer("batch_dims", 0));
      case SCATTER_ELEMENTS -> scatterElements(call, data, indices, axis(call));
      case SCATTER_ND -> scatterSlices(call, data, indices);
    };
  }

  private static int axis(NodeCall call) {
    return Shapes.axis(call.attributes.integer("axis", 0), call.value(0).rank());
  }

  private static Value where(Reals reals, Value condition, Value yes, Value no) {
    Value.requireOneType(yes, no);
    if (condition.type() != ElementType.BOOL) {
      throw new Refusal("its condition must be bool, not " + condition.type());
    }
    Value a = reals.of(yes);
    Value b = reals.of(no);
    return reals.among(yes.type(), reals.where(reals.of(condition), a, b), a, b);
  }

  private static Value gather(Reals reals, Value data, Value indices, int axis) {
    int[] from = data.shape();
    int[] shape = Shapes.spliced(from, axis, indices.shape(), axis + 1);
    int[] column = Shapes.column(from.length, axis, indices.size());
    return picked(reals, data, indices.reshaped(column), axis).reshaped(shape);
  }

  private static Value gatherElements(Reals reals, Value data, Value indices, int axis) {
    Indexing reached = new Indexing(reals.budget, data.shape());
    for (int a = 0; a < data.rank(); a++) {
      if (indices.rank() != data.rank() || (a != axis && indices.shape()[a] > data.shape()[a])) {
        throw Shapes.mismatch(data.shape(), indices.shape());
      }
      reached.walk(a, 0, 1, (a == axis ? data : indices).shape()[a]);
    }
    return picked(reals, reals.rearranged(data, reached), indices, axis);
  }

  private static Value gatherSlices(Reals reals, Value data, Value indices, int batch) {
    Value flat = flattened(reals, data.shape(), indices, batch);
    int end = batch + indices.shape()[indices.rank() - 1];
    int[] tuples = Arrays.copyOf(indices.shape(), indices.rank() - 1);
    return picked(reals, data.grouped(batch, end), flat, 1)
        .reshaped(Shapes.spliced(data.shape(), 0, tuples, end));
  }

  private static Value picked(Reals reals, Value data, Value indices, int axis) {
    Value numbers = reals.of(data);
    Lookup lookup = Lookup.of(reals, indices, axis, data.shape()[axis]);
    return reals.among(data.type(), lookup.gather(numbers), numbers);
  }

  private static Value scatterElements(NodeCall call, Value data, Value indices, int axis) {
    Value updates = call.value(2);
    if (indices.rank() != data.rank()
        || !Arrays.equals(indices.shape(), updates.shape())
        || !Arrays.equals(data.shape(), Shapes.with(indices.shape(), axis, data.shape()[axis]))) {
      throw Shapes.mismatch(data.shape(), indices.shape());
    }
    return placed(call, data, indices, updates, axis);
  }

  private static Value scatterSlices(NodeCall call, Value data, Value indices) {
    Value flat = flattened(new Reals(call), data.shape(), indices, 0);
    int end = indices.shape()[indices.rank() - 1];
    int[] tuples = Arrays.copyOf(indices.shape(), indices.rank() - 1);
    Value updates = call.value(2);
    if (!Arrays.equals(updates.shape(), Shapes.spliced(data.shape(), 0, tuples, end))) {
      throw Shapes.mismatch(indices.shape(), updates.shape());
    }
    return placed(call, data.grouped(0, end), flat, updates.grouped(0, tuples.length), 1)
        .reshaped(data.shape());
  }

  private static Value placed(NodeCall call, Value data, Value indices, Value updates, int axis) {
    Value.requireOneType(data, updates);
    Update reduction = call.attributes.choice("reduction", Update.NONE);
    boolean rounds = reduction == Update.ADD || reduction == Update.MUL;
    if (rounds && !data.type().isWide()) {
      String name = reduction.name().toLowerCase(Locale.ROOT);
      throw new Refusal("reduction = " + name + " is not supported on " + data.type());
    }
    Reals reals = new Reals(call);
    Value old = reals.of(data);
    Value fresh = reals.of(updates);
    Lookup lookup = Lookup.of(reals, indices, axis, data.shape()[axis]);
    return reals.among(data.type(), lookup.scatter(old, fresh, reduction), old, fresh);
  }

  /** Each tuple of indices as one number, in the shape (batch, tuples, 1). */
  private static Value flattened(Reals reals, int[] data, Value indices, int batch) {
    int[] shape = indices.shape();
    int depth = Shapes.tupleLength(data, shape, batch);
    Value tuples = indices.grouped(batch, shape.length - 1);
    Value flat = Constant.scalar(0);
    for (int a = 0; a < depth; a++) {
      Value part = reals.slice(tuples, 2, a, 1);
      int length = data[batch + a];
      Value index = reals.of(part);
      if (Lookup.requireInside(reals, part, -length, length).least() < 0) {
        Value wrapped = reals.times(reals.below(index, -0.5), Constant.scalar(length));
        index = reals.clipped(reals.plus(index, wrapped), new Hull(0, length - 1));
      }
      flat = reals.plus(reals.times(flat, Constant.scalar(length)), index);
    }
    return reals.exactly(ElementType.INT64, flat);
  }
}
