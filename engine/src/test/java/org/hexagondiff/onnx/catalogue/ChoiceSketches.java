package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.shaped;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;
import org.hexagondiff.onnx.Sketch;

/**
 * Rankings, comparisons, and computed indices. A ReLU in front gives them ties, and Neg at the end
 * keeps an index from being a label.
 */
final class ChoiceSketches extends Sketches {
  private static final Sketch.Setting TO_FLOAT = with("to", FLOAT);

  @Override
  void write() {
    rankings();
    comparisons();
    gathers();
    scatters();
  }

  private void rankings() {
    for (int largest = 0; largest < 2; largest++) {
      ranked(on(13, 7), 5, with("largest", largest)).node("Cast", "i", TO_FLOAT).then("Neg");
      ranked(on(13, 2, 5, 3), 3, with("axis", 1), with("largest", largest));
      ranked(on(13, 2, 5, 3), 3, with("axis", 1), with("largest", largest))
          .node("Cast", "i", TO_FLOAT)
          .then("Neg");
      for (String kind : List.of("ArgMax", "ArgMin")) {
        on(13, 2, 4, 3)
            .then("Relu")
            .then(
                kind,
                with("axis", 1),
                with("select_last_index", largest),
                with("keepdims", largest))
            .then("Cast", TO_FLOAT)
            .then("Neg");
      }
    }
    ranked(on(13, 1, 6), 6);
    ranked(on(13, 3, 1), 1);
    ranked(on(13, 6), 3, with("sorted", 0)).then("ReduceSum");
    on(9, 2, 4).then("TopK", with("k", 2)).also("i");
    on(13, 3).node("TopK", floats(1, 5, 2, 5), longs(3)).also("i").then("Mul", "x");
    for (float mask : new float[] {Float.NEGATIVE_INFINITY, -Float.MAX_VALUE}) {
      on(13, 4)
          .then("Add", floats(mask, 0, mask, 0))
          .then("TopK", longs(3))
          .also("i")
          .node("Cast", "i", TO_FLOAT)
          .then("Neg");
    }
  }

  private void comparisons() {
    for (String kind : List.of("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual")) {
      on(16, 2, 4).then("Relu").then(kind, floats(0, 0, 1, 2)).then("Where", "x", weights(4));
      on(16, 3, 4).then("ArgMax").then(kind, index(1)).then("Cast", TO_FLOAT);
    }
    for (String kind : List.of("And", "Or", "Xor")) {
      on(16, 9)
          .then("Less", 2)
          .node("Greater", "x", -1)
          .then(kind, resultOf(0))
          .then("Not")
          .then("Where", 3, "x");
    }
    on(16, 6)
        .then("Relu")
        .then("Cast", with("to", BOOL))
        .then("Cast", with("to", INT32))
        .then("Cast", TO_FLOAT);
    on(16, 2, 5).then("Less", floats(-9, 0, 0, 0, 0)).then("Where", -1e9, "x").then("Softmax");
    on(16, 5).then("Less", 0).then("Where", index(2), index(-1)).node("Gather", "x", LAST);
  }

  private void gathers() {
    on(13, 3, 4).then("ArgMax").node("Gather", "x", LAST, with("axis", 1));
    on(13, 3, 4).then("ArgMax").then("Sub", index(2)).node("Gather", weights(3, 2), LAST);
    on(13, 3, 4)
        .then("ArgMin")
        .then("Mul", index(2))
        .then("Add", index(1))
        .node("GatherElements", weights(6, 5), LAST);
    ranked(on(13, 2, 5), 2)
        .node("Unsqueeze", "i", longs(2))
        .then("Expand", longs(2, 2, 3))
        .node("GatherElements", weights(2, 5, 3), LAST, with("axis", 1));
    on(13, 3, 2, 2)
        .then("ArgMax", with("keepdims", 0))
        .then("Sub", index(1))
        .node("GatherND", weights(2, 3, 2), LAST);
    on(13, 2, 3)
        .then("ArgMax", with("axis", 1))
        .node("GatherND", weights(2, 3, 2), LAST, with("batch_dims", 1));
    ranked(on(13, 6), 3).node("Gather", weights(2, 6, 2), "i", with("axis", 1));
    ranked(on(13, 6), 3)
        .node("Unsqueeze", "i", longs(1))
        .node("Concat", shaped(longs(1, 1, 1), 3, 1), LAST, with("axis", 1))
        .node("GatherND", weights(2, 6, 2), LAST);
  }

  private void scatters() {
    for (String reduction : List.of("none", "add", "mul", "max", "min")) {
      ranked(on(18, 2, 5), 3)
          .node(
              "ScatterElements",
              weights(2, 5),
              "i",
              LAST,
              with("axis", 1),
              with("reduction", reduction));
      ranked(on(18, 5), 3).node("ScatterElements", "x", "i", LAST, with("reduction", reduction));
      // Some of these indices repeat.
      on(18, 2, 4)
          .then("ArgMax")
          .node(
              "ScatterElements",
              weights(1, 2),
              LAST,
              weights(1, 4),
              with("axis", 1),
              with("reduction", reduction));
    }
    on(18, 3, 4)
        .then("ArgMax")
        .then("Transpose")
        .node("ScatterND", "x", LAST, weights(4, 4), with("reduction", "add"));
    ranked(on(18, 5), 2)
        .node("ScatterElements", floats(0, 0, 0, 0, 0), "i", floats(1, 1))
        .then("Mul", "x");
  }

  /** TopK, whose indices are called i. */
  private static Sketch ranked(Sketch sketch, int count, Sketch.Setting... settings) {
    Object[] arguments = new Object[settings.length + 1];
    arguments[0] = longs(count);
    System.arraycopy(settings, 0, arguments, 1, settings.length);
    return sketch.then("Relu").then("TopK", arguments).also("i");
  }
}
