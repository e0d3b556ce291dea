package org.hexagondiff.onnx.operator.quantised;

import java.util.Arrays;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.Window;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.integer.Saturation;
import org.hexagondiff.onnx.operator.linear.LinearOperators;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** The QOperator forms that multiply codes, add the products in int32, and scale the sums. */
public enum QLinearProduct implements OnnxOperator {
  CONV,
  MAT_MUL,
  /** What a session makes of a MatMul of codes whose result stays a float. */
  MAT_MUL_TO_FLOAT,
  GEMM;

  private static final int SCALES = 4;

  @Override
  public Value lower(NodeCall call) {
    boolean flips = this == GEMM && call.attributes.flag("transB", false);
    boolean rows = this == MAT_MUL || this == MAT_MUL_TO_FLOAT;
    Bytes x = rows ? Bytes.along(call, 0, -2) : Bytes.of(call, 0);
    Bytes w = Bytes.along(call, 3, rows ? -1 : this == CONV || flips ? 0 : 1);
    float alpha = this == GEMM ? (float) call.attributes.number("alpha", 1) : 1;
    Value sums =
        switch (this) {
          case CONV -> call.apply(Sliding.CONV, x.real(), w.real(), bias(call));
          case MAT_MUL, MAT_MUL_TO_FLOAT -> MatrixProducts.of(call, x.real(), w.real());
          case GEMM -> gemm(call, x, w, alpha);
        };
    if (Saturation.concerns(x.codes().type(), w.codes().type())) {
      sums = saturated(call, x, w, alpha, sums);
    }
    if (this == MAT_MUL_TO_FLOAT || (this == GEMM && !call.has(7))) {
      return sums;
    }
    Grid output = QLinear.output(call, sums, this == GEMM ? 7 : 6);
    if (!QLinear.followsKernel(call, this == GEMM)) {
      return QLinear.quantised(call, sums, output, null);
    }
    int run = this == CONV ? sums.size() / sums.shape()[0] / sums.shape()[1] : 1;
    RoundingRule rule =
        new Requantisation(call, "sums", output)
            .ofSums(call.real(sums), alpha, x.scale(), call.exact(SCALES), run, wraps(call, x, w));
    return QLinear.quantised(call, sums, output, rule);
  }

  private int biasInput() {
    return this == CONV ? 8 : this == GEMM ? 6 : Integer.MAX_VALUE;
  }

  /** The bias counts in steps of the product of the two inputs' scales. */
  private Constant bias(NodeCall call) {
    if (!call.has(biasInput())) {
      return Constant.scalar(0);
    }
    Constant steps =
        Folding.MULTIPLY.apply(call.budget, Constant.scalar(call.scalar(1)), call.exact(SCALES));
    return Folding.MULTIPLY.apply(call.budget, steps, call.exact(biasInput()));
  }

  private Value gemm(NodeCall call, Bytes x, Bytes w, float alpha) {
    if (call.attributes.has("beta")) {
      throw new Refusal("the attribute 'beta' is not supported");
    }
    if (call.has(7) && !call.has(8)) {
      throw Attributes.disputed("an output scale without a zero point");
    }
    Value bias = MatrixProducts.scaled(call, bias(call), alpha);
    return call.apply(LinearOperators.GEMM, x.real(), w.real(), bias);
  }

  /** Whether some codes might overflow an int32 sum. */
  private boolean wraps(NodeCall call, Bytes x, Bytes w) {
    int[] shape = w.codes().shape();
    boolean byRows = this == CONV || (this == GEMM && call.attributes.flag("transB", false));
    int channels = shape.length == 1 ? 1 : shape[byRows ? 0 : shape.length - 1];
    int size = w.codes().size();
    double[] gains = new double[channels];
    if (w.codes() instanceof Constant codes) {
      for (int k = 0; k < size; k++) {
        int channel = byRows ? k / (size / channels) : k % channels;
        gains[channel] += Math.abs(codes.at(k)) + Math.abs(w.grid().zeros().at(k));
      }
    } else {
      Arrays.fill(gains, 255.0 * (byRows ? size / channels : shape[Math.max(0, shape.length - 2)]));
    }
    Constant bias = call.has(biasInput()) ? call.exact(biasInput()) : Constant.scalar(0);
    // Saturation moves a sum by no more than the products of the raw codes come to.
    double slack = call.backend() == Backend.ONNXRUNTIME_AVX2 && x.zero() != 0 ? 2 : 1;
    for (int k = 0; k < Math.max(channels, bias.size()); k++) {
      if (slack * 255 * gains[k % channels] + Math.abs(bias.at(k % bias.size()))
          > Integer.MAX_VALUE) {
        return true;
      }
    }
    return false;
  }

  /** The sums as a CPU without VNNI gets them. */
  private Value saturated(NodeCall call, Bytes x, Bytes w, float alpha, Value sums) {
    Saturation saturation = saturation(call, x, w);
    if (saturation == null) {
      Saturation.refuse(call);
    }
    if (saturation == null || !saturation.applies()) {
      return sums;
    }
    boolean flips = this == GEMM && call.attributes.flag("transA", false);
    Computed input = call.real(flips ? call.transposed(x.real(), 1, 0) : x.real());
    Constant scales = (Constant) MatrixProducts.scaled(call, call.exact(SCALES), alpha);
    return call.plus(sums, saturation.change(input, x.scale(), x.zero(), scales, sums));
  }

  /** Null unless the codes meet one stored matrix or filter. */
  private @Nullable Saturation saturation(NodeCall call, Bytes x, Bytes w) {
    if (!(w.codes() instanceof Constant codes)) {
      return null;
    }
    int[] shape = codes.shape();
    if (this == CONV) {
      int[] taps = Arrays.copyOfRange(shape, 2, shape.length);
      int groups = call.attributes.integer("group", 1);
      Window window = Sliding.window(call, x.codes().shape(), taps, shape[0], groups);
      return Saturation.ofConvolution(call, codes, window);
    }
    if (shape.length > 2) {
      return null;
    }
    boolean flips = this == GEMM && call.attributes.flag("transB", false);
    Constant matrix = flips ? (Constant) call.transposed(codes, 1, 0) : codes;
    int inner = matrix.shape()[0];
    return Saturation.ofRows(call, matrix, x.codes().size() / inner, inner);
  }
}
