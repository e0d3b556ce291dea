package org.hexagondiff.onnx.operator.learned;

import java.util.Set;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** What a pipeline does to a row of features before, or to its scores after, its model. */
enum Preprocessing implements OnnxOperator {
  SCALER,
  NORMALIZER,
  IMPUTER,
  BINARIZER,
  EXTRACTOR;

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    if (x.rank() != 1 && x.rank() != 2) {
      throw new Refusal("its input has " + x.rank() + " dimensions; 1 or 2 are supported");
    }
    Computed single = x.typed(ElementType.FLOAT32);
    return switch (this) {
      case SCALER -> scaled(call, single);
      case NORMALIZER -> normalised(call, single);
      case IMPUTER -> imputed(call, x);
      case BINARIZER -> {
        Constant threshold = Constant.scalar(-call.attributes.number("threshold", 0));
        yield call.activated(call.affine(x, Constant.scalar(1), threshold), Activations.STEP_ABOVE);
      }
      case EXTRACTOR -> extracted(call, x);
    };
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.contains(1) ? "at computed positions" : null;
  }

  private static Value scaled(NodeCall call, Computed x) {
    Constant offsets = call.attributes.floats("offset");
    Shapes.requireBroadcast(offsets.shape(), x.shape());
    return call.scaled(call.real(call.minus(x, offsets)), call.attributes.floats("scale"));
  }

  private static Value normalised(NodeCall call, Computed x) {
    String norm = call.attributes.text("norm", "MAX");
    Aggregate size =
        switch (norm) {
          case "MAX" -> Aggregate.MAX;
          case "L1" -> Aggregate.L1;
          case "L2" -> Aggregate.L2;
          default -> throw Attributes.unsupported("norm", norm);
        };
    if (size == Aggregate.L1
        && x.size() == x.shape()[x.rank() - 1]
        && call.graph.sumsToOne(x.tensor())) {
      return x;
    }
    return call.over(x, size.over(call, x, new int[] {-1}, true));
  }

  /** Real inputs are never missing. */
  private static Value imputed(NodeCall call, Computed x) {
    call.attributes.irrelevant("imputed_value_floats");
    call.attributes.irrelevant("replaced_value_int64");
    String missing = "replaced_value_float";
    if (!call.attributes.has(missing) || !call.attributes.get(missing, Float.class).isNaN()) {
      throw new Refusal("only NaN is supported as the missing value");
    }
    return x;
  }

  private static Value extracted(NodeCall call, Computed x) {
    int[] shape = Shapes.raised(x.shape(), 2);
    int[] columns = call.integers(1);
    for (int column : columns) {
      if (column != Shapes.index(column, shape[1])) {
        throw new Refusal("index " + column + " is negative");
      }
    }
    return call.rearranged(x, new Indexing(call.budget, shape).visit(1, columns));
  }
}
