package org.hexagondiff.onnx.operator.normalisation;

import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.Normalisations;
import org.hexagondiff.lowering.Powers;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** The normalisations by a tensor's own statistics, or by stored ones. */
public enum NormalisationOperators implements OnnxOperator {
  BATCH,
  LAYER,
  RMS,
  INSTANCE,
  GROUP,
  MEAN_VARIANCE,
  LP;

  public static void addTo(OperatorTable table) {
    table.put("BatchNormalization", BATCH);
    table.put("LayerNormalization", LAYER, Form.NORMALISATION);
    table.put("RMSNormalization", RMS, Form.NORMALISATION);
    table.put("SimplifiedLayerNormalization", RMS, Form.NORMALISATION);
    table.put("InstanceNormalization", INSTANCE);
    table.put("GroupNormalization", GROUP);
    table.put("MeanVarianceNormalization", MEAN_VARIANCE);
    table.put("LpNormalization", LP, Form.NORMALISATION);
    table.put("Softmax", Softmax.PLAIN);
    table.put("LogSoftmax", Softmax.LOGARITHMIC);
  }

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    return switch (this) {
      case BATCH -> batch(call, x);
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

  private Value layer(NodeCall call, Computed x) {
    requireWideStatistics(call);
    int axis = Shapes.axis(call.attributes.integer("axis", -1), x.rank());
    Computed normal =
        Normalisations.standardised(
            call, x, axis, this == LAYER, call.attributes.number("epsilon", 1e-5f));
    Value scale = call.value(1);
    Value bias = this == LAYER && call.has(2) ? call.value(2) : null;
    return Normalisations.rescaled(call, normal.typed(scale.type()), scale, bias);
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
    Computed normal =
        Normalisations.standardised(call, rows, 2, true, call.attributes.number("epsilon", 1e-5f));
    int count = weightsPerGroup ? groups : channels;
    Value scale = call.value(1);
    Value bias = call.value(2);
    if (scale.size() != count || bias.size() != count) {
      throw new Refusal("the scale and the bias must have " + count + " entries each");
    }
    normal = normal.reshaped(batch, count, x.size() / (batch * count));
    return Normalisations.rescaled(call, normal, scale.reshaped(count, 1), bias.reshaped(count, 1))
        .reshaped(x.shape());
  }

  private static Value meanVariance(NodeCall call, Computed x) {
    int[] axes = call.attributes.integers("axes", new int[] {0, 2, 3});
    Computed centred = Normalisations.centred(call, x, axes);
    Value variance = Aggregate.MEAN.over(call, Powers.of(call, centred, 2), axes, true);
    Computed deviation = Powers.of(call, call.real(variance), 0.5);
    boolean bare = call.departs(Backend.ONNXRUNTIME, "adds no 1e-9 to the deviation", null);
    Value divisor = bare ? deviation : call.plus(deviation, Constant.scalar(1e-9f));
    return call.over(centred, divisor);
  }

  private static Value unit(NodeCall call, Computed x) {
    int p = call.attributes.integer("p", 2);
    if (p != 1 && p != 2) {
      throw Attributes.unsupported("p", Integer.toString(p));
    }
    int[] axes = {call.attributes.integer("axis", -1)};
    Value norm = (p == 1 ? Aggregate.L1 : Aggregate.L2).over(call, x, axes, true);
    return call.over(x, norm);
  }

  /** It takes two layers, since one folded bias would round. */
  private static Value batch(NodeCall call, Computed x) {
    call.attributes.irrelevant("momentum");
    call.attributes.require("spatial", 1);
    call.attributes.require("training_mode", 0);
    if (call.outputCount > 1) {
      throw new Refusal("training mode is not supported: export the model for inference");
    }
    MemoryBudget budget = call.budget;
    Constant one = Constant.scalar(1);
    Constant epsilon = Constant.scalar(call.attributes.number("epsilon", 1e-5f));
    Constant variance = Folding.ADD.apply(budget, perChannel(call, 4, x), epsilon);
    Constant deviation = Folding.ROOT.apply(budget, variance, one);
    Constant scale = Folding.DIVIDE.apply(budget, perChannel(call, 1, x), deviation);
    Constant shift = Folding.MULTIPLY.apply(budget, perChannel(call, 3, x), Constant.scalar(-1));
    return call.affine(call.affine(x, one, shift), scale, perChannel(call, 2, x));
  }

  private static Constant perChannel(NodeCall call, int index, Computed x) {
    Constant values = call.constant(index).typed(ElementType.FLOAT64);
    int channels = x.rank() < 2 ? 1 : x.shape()[1];
    if (values.size() != channels) {
      throw Shapes.mismatch(x.shape(), values.shape());
    }
    int[] ones = Shapes.filled(x.rank(), 1);
    return values.reshaped(x.rank() < 2 ? ones : Shapes.with(ones, 1, channels));
  }
}
