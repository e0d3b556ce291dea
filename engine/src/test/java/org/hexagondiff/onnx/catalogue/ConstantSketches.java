package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.DOUBLE;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;
import org.hexagondiff.onnx.Sketch;

final class ConstantSketches extends Sketches {
  @Override
  void write() {
    shapes();
    onWeights();
    decisions();
  }

  /** Operators of a network, applied to what is stored. */
  private void onWeights() {
    for (String kind :
        List.of(
            "Relu", "Abs", "Tanh", "Sigmoid", "Exp", "Sin", "Cos", "Softmax", "Round", "Floor",
            "Ceil", "Sign")) {
      on(13, 1, 2, 3).node(kind, new Sketch.Weights(-3, 3, 2, 2, 2)).node("Conv", "x", LAST);
    }
    on(13, 1, 3).node("Clip", weights(3, 2), -0.5, 0.5).node("MatMul", "x", LAST);
    on(13, 1, 3).node("Max", weights(3, 2), weights(2)).node("MatMul", "x", LAST);
    on(13, 2, 4)
        .node("MatMul", weights(4, 2), weights(2, 3))
        .then("Add", weights(4, 3))
        .node("MatMul", "x", LAST);
    on(13, 1, 4)
        .node("ReduceL2", weights(4, 3), list("axes", 0))
        .node("Div", "c0", LAST)
        .node("MatMul", "x", LAST);
    on(13, 3).node("ReduceMax", weights(4, 3), list("axes", 0)).then("Mul", "x");
    on(13, 1, 2, 2).node("Conv", weights(1, 3, 3), weights(2, 3, 2)).then("Mul", "x");
    on(13, 2, 3).node("Log", floats(1, 0, 1)).then("Add", "x").then("Softmax");
    on(13, 1, 4)
        .node("Div", weights(4, 2), 0.1)
        .then("Round")
        .then("Clip", -4, 3)
        .then("Mul", 0.1)
        .node("MatMul", "x", LAST);
  }

  private void decisions() {
    on(16, 3).then("Neg").branch(ints(BOOL, 1), "Tanh", "Relu").branch(ints(BOOL, 0), "Exp", "Abs");
    on(16, 2, 3)
        .then("Size")
        .then("Greater", index(5))
        .node("Neg", "x")
        .branch(resultOf(1), "Sin", "Cos");
    // The padding mask of a text model.
    on(16, 2, 3)
        .node("Cast", longs(1, 1, 0), with("to", FLOAT))
        .node("Sub", 1, LAST)
        .then("Mul", -Float.MAX_VALUE)
        .then("Add", "x")
        .then("Softmax");
    for (String kind : List.of("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual")) {
      on(16, 3).node(kind, floats(1, 2, 3), 2).node("Where", LAST, "x", 7);
    }
    for (String kind : List.of("And", "Or", "Xor")) {
      on(16, 4)
          .node(kind, ints(BOOL, 0, 0, 1, 1), ints(BOOL, 0, 1, 0, 1))
          .then("Not")
          .node("Where", LAST, 7, "x");
    }
    on(13, 2, 2).then("Softmax").then("IsNaN").node("Where", LAST, 0, resultOf(0));
    on(13, 2, 3).then("EyeLike", with("k", 1)).then("Add", "x");
    on(13, 4).node("NonZero", floats(0, 2, 0, 1)).node("Gather", "x", LAST);
    on(13, 4).node("Mod", longs(-7, 7), longs(4, -4)).node("Gather", "x", LAST);
    on(13, 3).node("Range", 0.5, 1.1, 0.25).then("Mul", "x");
    on(13, 2, 3).then("Shape").then("ReduceProd").node("Reshape", "x", LAST);
    on(13, 2, 3)
        .then("Shape")
        .then("Max", longs(3))
        .then("Pow", longs(2))
        .then("Neg")
        .then("Abs")
        .then("Clip", index(0), index(1))
        .then("CumSum", index(0))
        .node("Gather", "x", LAST, with("axis", 1));
    on(13, 2, 2)
        .then("Shape")
        .then("Gather", longs(0))
        .then("Mul", LAST)
        .node("Reshape", "x", LAST);
    on(13, 9).node("Mul", 10, 0.7).then("Cast", with("to", INT64)).node("Gather", "x", LAST);
    for (int narrow : new int[] {16, 17, 18, 19, 20}) {
      on(21, 40)
          .node("Cast", new Sketch.Weights(-9, 9, 40), with("to", narrow))
          .then("Cast", with("to", FLOAT))
          .then("Add", "x");
    }
    on(21, 40)
        .node("QuantizeLinear", weights(40), 0.002, ints(17, 0))
        .then("DequantizeLinear", 0.002)
        .then("Add", "x");
    on(21, 4).node("DequantizeLinear", ints(19, 1, 60, 123, 200), 1e-4).then("Add", "x");
    on(21, 3).node("Cast", ints(16, 0x3f81, 0xc049, 1), with("to", FLOAT)).then("Add", "x");
  }

  private void shapes() {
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
