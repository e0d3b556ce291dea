package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.DOUBLE;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

final class ConstantSketches extends Sketches {
  @Override
  void write() {
    on(13, -1, 2, 3)
        .then("Shape")
        .then("Gather", index(0))
        .then("Unsqueeze", longs(0))
        .then("Concat", longs(-1), with("axis", 0))
        .node("Reshape", "x", LAST);
    on(15, 2, 3, 4)
        .then("Shape", with("start", -2), with("end", 9))
        .then("Mul", longs(2, 1))
        .node("Reshape", "x", LAST);
    on(13, 7).then("Size").then("Neg").then("Div", index(2)).node("Gather", "x", LAST);
    on(13, 6).node("Range", index(5), index(0), index(-2)).node("Gather", "x", LAST);
    on(13, 1, 3)
        .node("Equal", longs(2, -1), longs(-1))
        .node("Where", LAST, longs(1), longs(2, -1))
        .node("Expand", "x", LAST);
    on(13, 3)
        .then("Shape")
        .then("ConstantOfShape", with("value", floats(2)))
        .then("Sqrt")
        .then("Mul", "x");
    on(13, 3).then("Shape").then("ConstantOfShape").then("Add", "x");
    on(13, 2).node("Constant", with("value", floats(1, 2))).then("Add", "x");
    on(13, 2)
        .node("Constant", with("value_float", 3.0))
        .then("Pow", 0.5)
        .then("Pow", 2)
        .then("Mul", "x");
    on(13, 2).node("Constant", with("value_floats", new float[] {1, 2})).then("Sub", "x");
    on(13, 2).node("Constant", with("value_int", 1)).node("Gather", "x", LAST);
    on(13, 2).node("Constant", list("value_ints", 2, 1)).node("Reshape", "x", LAST);
    on(15, 2).node("CastLike", longs(2, 3), "x").then("Mul", "x");
    on(13, 3).node("Cast", floats(-1.7f, 1.9f), with("to", INT64)).node("Gather", "x", LAST);
    on(13, 3).node("Div", weights(3), 3).then("Sub", weights(3)).then("Add", "x");
    on(13, 1, 3).node("Mul", weights(3, 2), weights(3, 2)).node("MatMul", "x", LAST);
    on(13, 3).then("Cast", with("to", DOUBLE)).then("Cast", with("to", FLOAT));
  }
}
