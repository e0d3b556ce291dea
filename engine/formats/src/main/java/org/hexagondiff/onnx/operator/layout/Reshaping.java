package org.hexagondiff.onnx.operator.layout;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that leave the elements as they are, and change at most the shape. */
enum Reshaping implements OnnxOperator {
  IDENTITY,
  DROPOUT,
  /** It only labels the scores, which stay in their order. */
  ZIP_MAP,
  RESHAPE,
  FLATTEN,
  SQUEEZE,
  UNSQUEEZE;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    return x.reshaped(
        switch (this) {
          case IDENTITY -> x.shape();
          case DROPOUT -> dropout(call, x.shape());
          case ZIP_MAP -> {
            call.attributes.irrelevant("classlabels_int64s");
            call.attributes.irrelevant("classlabels_strings");
            yield x.shape();
          }
          case RESHAPE -> reshape(call, x.shape());
          case FLATTEN -> flatten(call, x.shape());
          case SQUEEZE -> squeeze(call, x.shape());
          case UNSQUEEZE -> unsqueeze(call, x.shape());
        });
  }

  private static int[] dropout(NodeCall call, int[] shape) {
    call.attributes.irrelevant("ratio");
    call.attributes.irrelevant("seed");
    call.optional(1);
    if (call.has(2) && call.scalar(2) != 0) {
      throw new Refusal("training mode is not supported: export the model for inference");
    }
    return shape;
  }

  private static int[] reshape(NodeCall call, int[] from) {
    int[] asked = call.integers(1);
    Shapes.requireRank(asked.length);
    boolean zeroCopies = !call.attributes.flag("allowzero", false);
    int[] shape = asked.clone();
    int inferred = -1;
    for (int a = 0; a < shape.length; a++) {
      if (shape[a] == 0 && zeroCopies) {
        shape[a] = from[Shapes.axis(a, from.length)];
      } else if (shape[a] == -1 && inferred < 0) {
        inferred = a;
        shape[a] = 1;
      }
    }
    if (inferred >= 0 && Shapes.size(shape) > 0) {
      shape[inferred] = Shapes.size(from) / Shapes.size(shape);
    }
    if (Shapes.size(shape) != Shapes.size(from)) {
      throw Shapes.mismatch(from, asked);
    }
    return shape;
  }

  private static int[] flatten(NodeCall call, int[] from) {
    int axis = call.attributes.integer("axis", 1);
    int cut = axis == from.length ? axis : Shapes.axis(axis, from.length);
    return new int[] {Shapes.size(from, 0, cut), Shapes.size(from, cut, from.length)};
  }

  private static int[] squeeze(NodeCall call, int[] from) {
    int[] axes = call.integers("axes", 1, 13, new int[0]);
    boolean[] dropped = Shapes.marked(axes, from.length);
    for (int a = 0; a < from.length; a++) {
      if (dropped[a] && from[a] != 1) {
        throw new Refusal("axis " + a + " has length " + from[a] + ", not 1");
      }
      dropped[a] |= axes.length == 0 && from[a] == 1;
    }
    return Shapes.without(from, dropped);
  }

  private static int[] unsqueeze(NodeCall call, int[] from) {
    int[] axes = call.integers("axes", 1, 13);
    Shapes.requireRank(from.length + axes.length);
    boolean[] added = Shapes.marked(axes, from.length + axes.length);
    int[] shape = new int[added.length];
    for (int a = 0, next = 0; a < shape.length; a++) {
      shape[a] = added[a] ? 1 : from[next++];
    }
    return shape;
  }
}
