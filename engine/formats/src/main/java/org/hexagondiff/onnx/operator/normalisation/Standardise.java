package org.hexagondiff.onnx.operator.normalisation;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.arithmetic.Powers;
import org.hexagondiff.onnx.operator.reduction.Aggregate;
import org.hexagondiff.onnx.operator.reduction.Reduce;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * The normalisations by a tensor's own statistics. They are built from the steps in which exporters
 * spell them out, so that both forms become the same layers.
 */
public enum Standardise implements OnnxOperator {
  LAYER,
  RMS,
  INSTANCE,
  GROUP,
  MEAN_VARIANCE,
  LP;

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    return switch (this) {
      case LAYER, RMS -> layer(call, x);
      case INSTANCE -> grouped(call, x, x.shape()[Shapes.axis(1, x.rank())], false);
      case GROUP -> {
        requireWideStatistics(call);
        yield grouped(call, x, call.attributes.integer("num_groups"), call.opset < 21);
      }
      case MEAN_VARIANCE -> meanVariance(call, x);
      case LP -> unit(call, x);
    };
  }

  /** Divides by the root of the mean square from an axis on, after taking off the mean if asked. */
  public static Computed of(NodeCall call, Computed x, int axis, boolean centre, double epsilon) {
    int[] axes = Shapes.range(axis, x.rank());
    Computed centred = centre ? centred(call, x, axes) : x;
    Value variance = Reduce.over(call, Aggregate.MEAN, Powers.of(call, centred, 2), axes, true);
    Value shifted = Binary.of(call, Folding.ADD, variance, Constant.scalar(epsilon));
    Computed scale = Powers.of(call, call.real(shifted), -0.5);
    return call.real(Binary.of(call, Folding.MULTIPLY, centred, scale));
  }

  /** Multiplies by a scale and adds a bias, if there is one. Neither may widen the tensor. */
  public static Value rescaled(NodeCall call, Computed x, Value scale, @Nullable Value bias) {
    Shapes.requireBroadcast(scale.shape(), x.shape());
    Value scaled = Binary.of(call, Folding.MULTIPLY, x, scale);
    if (bias == null) {
      return scaled;
    }
    Shapes.requireBroadcast(bias.shape(), x.shape());
    return Binary.of(call, Folding.ADD, scaled, bias);
  }

  private static Computed centred(NodeCall call, Computed x, int[] axes) {
    Value mean = Reduce.over(call, Aggregate.MEAN, x, axes, true);
    return call.real(Binary.of(call, Folding.SUBTRACT, x, mean));
  }

  private Value layer(NodeCall call, Computed x) {
    requireWideStatistics(call);
    int axis = Shapes.axis(call.attributes.integer("axis", -1), x.rank());
    Computed normal = of(call, x, axis, this == LAYER, call.attributes.number("epsilon", 1e-5f));
    Value scale = call.value(1);
    Value bias = this == LAYER && call.has(2) ? call.value(2) : null;
    return rescaled(call, normal.typed(scale.type()), scale, bias);
  }

  private static void requireWideStatistics(NodeCall call) {
    int type = call.attributes.integer("stash_type", ElementType.FLOAT32.code());
    if (type != ElementType.FLOAT32.code() && type != ElementType.FLOAT64.code()) {
      throw Attributes.unsupported("stash_type", Integer.toString(type));
    }
  }

  private static Value grouped(NodeCall call, Computed x, int groups, boolean weightsPerGroup) {
    int channels = x.shape()[Shapes.axis(1, x.rank())];
    if (groups < 1 || channels % groups != 0) {
      throw new Refusal(channels + " channels do not split into " + groups + " groups");
    }
    int batch = x.shape()[0];
    Computed rows = x.reshaped(batch, groups, x.size() / (batch * groups));
    Computed normal = of(call, rows, 2, true, call.attributes.number("epsilon", 1e-5f));
    int count = weightsPerGroup ? groups : channels;
    Value scale = call.value(1);
    Value bias = call.value(2);
    if (scale.size() != count || bias.size() != count) {
      throw new Refusal("the scale and the bias must have " + count + " entries each");
    }
    normal = normal.reshaped(batch, count, x.size() / (batch * count));
    return rescaled(call, normal, scale.reshaped(count, 1), bias.reshaped(count, 1))
        .reshaped(x.shape());
  }

  private static Value meanVariance(NodeCall call, Computed x) {
    int[] axes = call.attributes.integers("axes", new int[] {0, 2, 3});
    Computed centred = centred(call, x, axes);
    Value variance = Reduce.over(call, Aggregate.MEAN, Powers.of(call, centred, 2), axes, true);
    Computed deviation = Powers.of(call, call.real(variance), 0.5);
    Value divisor = Binary.of(call, Folding.ADD, deviation, Constant.scalar(1e-9f));
    return Binary.of(call, Folding.DIVIDE, centred, divisor);
  }

  private static Value unit(NodeCall call, Computed x) {
    int p = call.attributes.integer("p", 2);
    if (p != 1 && p != 2) {
      throw Attributes.unsupported("p", Integer.toString(p));
    }
    int[] axes = {call.attributes.integer("axis", -1)};
    Value norm = Reduce.over(call, p == 1 ? Aggregate.L1 : Aggregate.L2, x, axes, true);
    return Binary.of(call, Folding.DIVIDE, x, norm);
  }
}
