package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.INT8;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.shaped;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;

/** Floors, quotients of integers, and categories. Rounded inputs put many values on a tie. */
final class RoundingSketches extends Sketches {
  @Override
  void write() {
    for (String kind : List.of("Floor", "Ceil")) {
      on(13, 24).then(kind);
      on(13, 24).then("Mul", 2).then("Round").then("Mul", 0.5).then(kind);
    }
    on(13, 24).then("Mod", 1.5, with("fmod", 1));
    on(13, 24).then("Round").then("Mod", -2, with("fmod", 1));
    for (Wire.Tensor divisor : List.of(index(1), index(4), index(-3), longs(7, -2, 3))) {
      toFloat(integers(13).then("Div", divisor));
      toFloat(integers(13).then("Mod", divisor));
      toFloat(integers(13).then("Mod", divisor, with("fmod", 1)));
    }
    Sketch rows = on(13, 1, 6).then("ArgMax", with("axis", 1));
    rows.then("Div", index(3)).node("Gather", weights(2, 3), LAST);
    Sketch columns = on(13, 1, 6).then("ArgMax", with("axis", 1));
    columns.then("Mod", index(3)).node("Gather", weights(3, 2), LAST);
    toFloat(on(13, 24).then("Mul", 3).then("Cast", with("to", INT32)));
    toFloat(on(13, 24).then("Round").then("Mul", 0.5).then("Cast", with("to", INT64)));
    toFloat(on(13, 24).then("Clip", 0, 3).then("Mul", 60).then("Cast", with("to", UINT8)));
    Sketch bins = on(13, 6).then("Floor").then("Clip", -2, 2).then("Cast", with("to", INT64));
    bins.node("Gather", weights(3, 2), LAST);
    categories();
  }

  private void categories() {
    integers(11).then("OneHot", index(5), floats(-1, 2.5f));
    integers(11).then("OneHot", 9, floats(0, 1), with("axis", 1));
    on(9, 2, 3).then("ArgMax").then("OneHot", index(2), floats(0, 1), with("axis", 0));
    Wire.Tensor stored = shaped(floats(-1.5f, 2.9f, 0, 7), 2, 2);
    on(11, 3)
        .node("OneHot", shaped(floats(-1, 2, 0, 7), 2, 2), 3, floats(0.5f, 3))
        .then("Mul", "x");
    integers(13).then("ml:OneHotEncoder", list("cats_int64s", 3, -2, 0));
    on(13, 2, 3)
        .then("ArgMax")
        .then("ml:OneHotEncoder", list("cats_int64s", 1, 0), with("zeros", 0));
    on(13, 3).node("ml:OneHotEncoder", stored, list("cats_int64s", 2, -1, 5)).then("Mul", "x");
    on(13, 3)
        .node(
            "ml:LabelEncoder",
            longs(5, 1, 2),
            list("keys_int64s", 2, 5),
            with("values_floats", new float[] {0.5f, 3}),
            with("default_float", 9.0))
        .then("Mul", "x");
    toFloat(
            on(13, 3)
                .node(
                    "ml:LabelEncoder",
                    floats(0.5f, 1, 2),
                    with("keys_floats", new float[] {2, 0.5f}),
                    list("values_int64s", 4, 6),
                    with("default_int64", 7)))
        .then("Mul", "x");
  }

  /** Computed integers from -16 to 16. */
  private Sketch integers(int opset) {
    return on(opset, 8, 3)
        .then("QuantizeLinear", 0.25, ints(INT8, 0))
        .then("Cast", with("to", INT64));
  }

  private static Sketch toFloat(Sketch sketch) {
    return sketch.then("Cast", with("to", FLOAT));
  }
}
