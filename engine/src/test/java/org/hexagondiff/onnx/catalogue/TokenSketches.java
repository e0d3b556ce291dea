package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;
import org.hexagondiff.onnx.Sketch;

/** Pruned transformers, and what else may be done to kept tokens. */
final class TokenSketches extends Sketches {
  @Override
  void write() {
    for (TinyTransformer.Method method : TinyTransformer.Method.values()) {
      TinyTransformer.write(on(17, TinyTransformer.shape()), method);
    }
    for (String kind : List.of("ReduceMean", "ReduceMax", "ReduceMin", "ReduceL2")) {
      kept().then(kind, list("axes", 0), with("keepdims", 0));
      kept().then(kind, list("axes", 1));
      kept().then(kind);
    }
    kept().then("Softmax", with("axis", 0));
    // The dropped rows would have all the weight.
    kept().then("Mul", -4096).then("Softmax", with("axis", 0));
    kept().then("QuantizeLinear", 0.5).then("DequantizeLinear", 0.5).then("ReduceSum", longs(0));
    for (float bottom : new float[] {Float.NEGATIVE_INFINITY, -Float.MAX_VALUE}) {
      // The first column is never masked.
      on(16, 3, 4).then("Less", floats(-1e30f, 0, 0, 0)).then("Where", bottom, "x").then("Softmax");
      on(16, 4)
          .then("Greater", floats(-1e30f, 0, 0, 0))
          .then("Where", 0, bottom)
          .then("Unsqueeze", longs(0))
          .node("Mul", "x", weights(3, 1))
          .then("Add", resultOf(2))
          .then("Softmax");
    }
    on(16, 4)
        .then("Less", 0)
        .then("Where", -Float.MAX_VALUE, "x")
        .then("Unsqueeze", longs(0))
        .then("Relu");
    kept().then("LogSoftmax", with("axis", 0));
    kept().then("Gemm", weights(3, 2), weights(2));
    kept().then("Gemm", weights(3, 2), weights(4, 2));
    kept().then("Gemm", weights(4, 2), with("transA", 1));
    kept().then("LayerNormalization", weights(4, 3), with("axis", 0));
    kept().node("MatMul", weights(2, 4), LAST);
    // These depend on the order of the kept tokens.
    kept().then("Mul", weights(4, 1));
    kept().then("Gather", index(1));
    kept().then("Slice", longs(1), longs(3), longs(0)).then("Transpose");
    kept().then("Slice", longs(0), longs(4), longs(0), longs(2));
    kept().then("Reshape", longs(3, 4));
    kept().then("Tile", longs(2, 2));
    kept()
        .then("Split", longs(1, 3))
        .also("rest")
        .node("Concat", "rest", "x", LAST, with("axis", 0));
  }

  /** The four of six rows with the largest sums. */
  private Sketch kept() {
    return on(17, 6, 3)
        .then("ReduceSum", longs(1), with("keepdims", 0))
        .then("Relu")
        .then("TopK", longs(4))
        .also("i")
        .node("Gather", "x", "i");
  }
}
