package org.hexagondiff.onnx.operator.fused;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.Embedding;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.lowering.Normalisations;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.onnx.operator.activation.Parametric;
import org.hexagondiff.onnx.operator.linear.LinearOperators;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** The operators that onnxruntime's optimiser writes in place of several. */
public enum FusedOperators implements OnnxOperator {
  CONV,
  GEMM,
  MAT_MUL,
  BIAS_GELU,
  FAST_GELU,
  QUICK_GELU,
  EMBED_LAYER,
  SKIP_LAYER,
  SKIP_RMS;

  public static void addTo(OperatorTable table) {
    table.putRuntime("FusedConv", CONV);
    table.putRuntime("FusedGemm", GEMM);
    table.putRuntime("FusedMatMul", MAT_MUL);
    table.putRuntime("TransposeMatMul", MAT_MUL);
    table.putRuntime("EmbedLayerNormalization", EMBED_LAYER);
    table.putRuntime("SkipLayerNormalization", SKIP_LAYER, Form.NORMALISATION);
    table.putRuntime("SkipSimplifiedLayerNormalization", SKIP_RMS, Form.NORMALISATION);
    table.putRuntime("BiasGelu", BIAS_GELU, Form.ELEMENTWISE);
    table.putRuntime("FastGelu", FAST_GELU, Form.ELEMENTWISE);
    table.putRuntime("QuickGelu", QUICK_GELU, Form.ELEMENTWISE);
  }

  @Override
  public Value lower(NodeCall call) {
    return switch (this) {
      case CONV -> conv(call);
      case GEMM -> gemm(call);
      case MAT_MUL -> matMul(call);
      case BIAS_GELU -> call.activated(plus(call, call.value(0), 1), Activations.GELU);
      case FAST_GELU -> call.activated(plus(call, call.value(0), 1), Activations.GELU_TANH);
      case QUICK_GELU ->
          Parametric.SWISH.of(call, call.real(0), call.attributes.number("alpha", 1.702f), 0);
      case EMBED_LAYER -> embedNorm(call);
      case SKIP_LAYER, SKIP_RMS -> skipNorm(call);
    };
  }

  private static Computed plus(NodeCall call, Value x, int optional) {
    return call.real(call.has(optional) ? call.plus(x, call.value(optional)) : x);
  }

  private static Value conv(NodeCall call) {
    Computed x = plus(call, Sliding.CONV.lower(call), 3);
    // A clip of an image is lowered by its shape, and must come out as a separate node's would.
    call.graph.describe(x.tensor(), x.shape());
    boolean given = call.attributes.has("activation_params");
    float[] parameters =
        given ? call.attributes.get("activation_params", float[].class) : new float[0];
    return activated(call, x, parameters);
  }

  private static Value gemm(NodeCall call) {
    Computed x = call.real(LinearOperators.GEMM.lower(call));
    boolean selu = call.attributes.text("activation", "").equals("Selu");
    String second = selu ? "activation_gamma" : "activation_beta";
    float[] parameters = new float[2];
    int count = 0;
    for (String name : List.of("activation_alpha", second)) {
      if (!call.attributes.has(name)) {
        break;
      }
      parameters[count++] = (float) call.attributes.number(name, 0);
    }
    return activated(call, x, Arrays.copyOf(parameters, count));
  }

  private static Value activated(NodeCall call, Computed x, float[] parameters) {
    String name = call.attributes.text("activation", "");
    if (name.isEmpty() && parameters.length == 0) {
      return x;
    }
    if (name.equals("Clip") && parameters.length == 2) {
      return Extremum.clipped(call, x, parameters[0], parameters[1]);
    }
    Parametric activation = Parametric.named(name);
    if (activation == null || activation.arity != parameters.length) {
      throw Attributes.unsupported(
          "activation", name + " with " + parameters.length + " parameters");
    }
    float[] both = Arrays.copyOf(parameters, 2);
    return activation.of(call, x, both[0], both[1]);
  }

  private static Value matMul(NodeCall call) {

    Value product = MatrixProducts.of(call, factor(call, 0, "A"), factor(call, 1, "B"));
    return MatrixProducts.scaled(call, product, call.attributes.number("alpha", 1));
  }

  /** A transposed batch moves the first axis behind the other batch axes. */
  private static Value factor(NodeCall call, int index, String letter) {
    Value x = call.value(index);
    int rank = x.rank();
    if (call.attributes.flag("transBatch" + letter, false)) {
      if (rank < 3) {
        throw new Refusal("transBatch" + letter + " needs at least 3 dimensions");
      }
      int[] rotated = Shapes.range(rank);
      Arrays.setAll(rotated, axis -> axis == rank - 1 ? axis : (axis + 1) % (rank - 1));
      x = call.transposed(x, rotated);
    }
    if (!call.attributes.flag("trans" + letter, false) || rank < 2) {
      return x;
    }
    int[] order = Shapes.range(rank);
    order[rank - 2] = rank - 1;
    order[rank - 1] = rank - 2;
    return call.transposed(x, order);
  }

  /**
   * The sum of a word's, a position's and a segment's embedding, with a LayerNorm after it. Its
   * later outputs are the number of ones in each row of the mask, and the sum.
   */
  private static Value embedNorm(NodeCall call) {
    Value ids = call.value(0);
    if (ids.rank() != 2 || call.has(1) != call.has(4)) {
      throw new Refusal("its ids must have 2 dimensions, and segments need both ids and a table");
    }
    boolean counts = call.attributes.integer("mask_index_type", 1) == 1;
    Value mask = call.optional(7);
    double[] counted = call.budget.doubles(ids.shape()[1], j -> j);
    Value places =
        call.has(8)
            ? call.value(8)
            : new Constant(ElementType.INT32, new int[] {1, counted.length}, counted);
    Value sum = call.real(Embedding.rows(call, call.constant(2), ids));
    sum = added(call, sum, Embedding.rows(call, call.constant(3), places));
    if (call.has(1)) {
      sum = added(call, sum, Embedding.rows(call, call.constant(4), call.value(1)));
    }
    call.addOutput(counts && mask != null ? lengths(call, mask) : null);
    call.addOutput(call.outputCount > 2 ? sum : null);
    double epsilon = call.attributes.number("epsilon", 1e-12f);
    Computed normal = Normalisations.standardised(call, call.real(sum), 2, true, epsilon);
    return Normalisations.rescaled(call, normal, call.value(5), call.value(6));
  }

  /** Only an outline counts a free mask, on the condition that it holds 0 and 1 alone. */
  private static @Nullable Value lengths(NodeCall call, Value mask) {
    if (mask.rank() != 2) {
      throw new Refusal("its mask must have 2 dimensions");
    }
    int[] rows = {mask.shape()[0]};
    if (mask instanceof Constant flags) {
      double[] ones = call.budget.doubles(rows[0]);
      for (int j = 0; j < flags.size(); j++) {
        ones[j / flags.shape()[1]] += flags.at(j) == 1 ? 1 : 0;
      }
      return new Constant(mask.type(), rows, ones);
    }
    Computed flags = call.computed(mask).typed(ElementType.FLOAT64);
    int sums = call.real(Aggregate.SUM.over(call, flags, new int[] {1}, false)).tensor();
    return call.graph.isOutline()
        ? new Computed(mask.type(), rows, sums, Grid.unit(mask.type()), false)
        : null;
  }

  /** A residual sum with the LayerNorm or RMSNorm after it. The sum is its fourth output. */
  private Value skipNorm(NodeCall call) {
    Value sum = call.real(0);
    int bias = this == SKIP_LAYER ? 4 : 3;
    if (call.has(bias)) {
      sum = added(call, sum, call.value(bias));
    }
    Computed total = call.real(added(call, sum, call.value(1)));
    call.addOutput(null);
    call.addOutput(null);
    call.addOutput(call.outputCount > 3 ? total : null);
    double epsilon = call.attributes.number("epsilon", 1e-12f);
    Computed normal =
        Normalisations.standardised(
            call, total, Shapes.axis(-1, total.rank()), this == SKIP_LAYER, epsilon);
    return Normalisations.rescaled(
        call, normal, call.value(2), this == SKIP_LAYER && call.has(3) ? call.value(3) : null);
  }

  private static Value added(NodeCall call, Value x, Value more) {
    Shapes.requireBroadcast(more.shape(), x.shape());
    return call.plus(x, more);
  }
}
