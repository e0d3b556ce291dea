package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;

final class ProductSketches extends Sketches {
  private static final float LOWEST = -Float.MAX_VALUE;

  @Override
  void write() {
    products();
    softmaxes();
    norms();
    masks();
    // Near misses of SiLU and HardSwish are plain products.
    on(13, 4).then("Add", 1).then("Sigmoid").then("Mul", "x");
    on(13, 4).then("Add", 3).then("Clip", 0, 5).then("Mul", "x");
    on(13, 4).then("HardSigmoid", with("beta", 0.4)).then("Mul", "x");
  }

  private void products() {
    on(13, 5).then("Exp").then("Add", 1).then("Log").then("Sin").then("Cos").then("Mean", "x", 1);
    on(13, 2, 3, 2).then("CumSum", index(1));
    on(13, 2, 3).then("CumSum", index(-1), with("exclusive", 1), with("reverse", 1));
    on(13, 2, 2, 3, 3).then("Conv", weights(3, 2, 2, 2), weights(3));
    on(13, 2, 2, 3, 3).then("Tanh").then("Conv", "x", list("pads", 1, 0, 1, 1));
    on(13, 4).then("ReduceMean", with("keepdims", 0)).node("Clip", "x", LAST);
    on(13, 3, 1, 2).then("Transpose", list("perm", 1, 0, 2)).then("Tanh").then("Mul", "x");
    on(13, 2, 3, 4).then("ReduceMean", list("axes", 1)).then("Mul", "x");
    on(13, 2, 3).then("Sigmoid").then("Add", 1).node("Div", "x", LAST);
    on(13, 2, 3).then("Sigmoid").node("Div", weights(3), LAST);
    on(13, 2, 3).then("Transpose").then("Mul", 0.3).then("MatMul", "x");
    on(13, 2, 1, 3, 3)
        .then("Transpose", list("perm", 1, 0, 3, 2))
        .then("Div", 3)
        .then("MatMul", "x");
    on(13, 4).then("Tanh").then("MatMul", "x");
    on(13, 2, 3, 4).then("MatMul", weights(2, 4, 2));
    on(13, 2, 3).then("Gemm", "x", weights(2), with("transB", 1), with("alpha", 0.5));
    on(13, 3, 4).then("MatMul", weights(4, 2)).then("Add", weights(2)).then("Tanh");
    on(13, 5).then("Sigmoid").then("Sqrt").then("Reciprocal").then("Pow", -1.5).then("Pow", 3);
    on(13, 5).then("Sigmoid").then("Pow", "x").then("Pow", weights(5));
    on(13, 5).node("Pow", 2, "x").then("Add", 1).then("Pow", 0);
    on(13, 5).node("Pow", 8, -0.5).then("Mul", "x");
  }

  private void softmaxes() {
    for (String kind : List.of("Softmax", "LogSoftmax")) {
      for (int opset : new int[] {11, 13}) {
        on(opset, 2, 3, 4).then(kind);
        on(opset, 2, 3, 4).then(kind, with("axis", 1));
      }
    }
    for (float mask : new float[] {Float.NEGATIVE_INFINITY, LOWEST, -1e9f, -1e4f}) {
      on(13, 2, 3).then("Add", floats(mask, 0, 0)).then("Mul", 0.5).then("Softmax");
      on(13, 3).then("Add", floats(0, mask, 0)).then("Softmax");
    }
    on(13, 3, 2).then("Add", floats(LOWEST, 0)).then("Softmax", with("axis", 0));
  }

  private void norms() {
    on(17, 2, 3, 4).then("LayerNormalization", weights(4), weights(4));
    on(17, 2, 3, 4)
        .then("LayerNormalization", weights(3, 4), with("axis", 1), with("epsilon", 0.1));
    on(17, 3, 4).then("SimplifiedLayerNormalization", weights(4), with("stash_type", 1));
    on(13, 2, 3, 2, 2).then("InstanceNormalization", weights(3), weights(3));
    on(21, 2, 4, 3).then("GroupNormalization", weights(4), weights(4), with("num_groups", 2));
    on(13, 2, 2, 2, 2).then("MeanVarianceNormalization");
    on(13, 2, 3).then("LpNormalization");
    on(13, 2, 3).then("LpNormalization", with("p", 1), with("axis", 0));
    for (String kind : List.of("Min", "L1", "L2", "SumSquare", "LogSumExp", "Prod")) {
      on(13, 2, 3, 2).then("Reduce" + kind, list("axes", 1));
    }
    on(18, 2, 3).then("Sigmoid").then("ReduceLogSum", longs(0), with("keepdims", 0));
  }

  private void masks() {
    Object window = list("kernel_shape", 2, 2);
    for (float mask : new float[] {Float.NEGATIVE_INFINITY, LOWEST, -1e30f}) {
      on(13, 1, 1, 2, 2).then("Pad", longs(0, 0, 1, 1, 0, 0, 1, 1), mask).then("MaxPool", window);
      on(13, 2, 3).then("Add", floats(mask, 0, 0)).then("ReduceMax", list("axes", 1));
      on(13, 2, 3).then("Sub", floats(mask, 0, 0)).then("ReduceMin", list("axes", 1));
      on(13, 3).then("Add", floats(mask, 0, mask)).then("Max", "x");
      on(13, 3).then("Add", floats(mask, 0, mask)).then("Max", LOWEST).then("Softmax");
      on(13, 3).then("Add", floats(mask, 0, mask)).then("Clip", -1, 1);
      on(13, 2).then("Min", floats(0.5f, -mask));
      on(13, 2).then("Max", floats(0.5f, mask));
      on(16, 2, 3).node("Where", ints(BOOL, 1, 0, 1), "x", mask).then("Softmax");
    }
  }
}
