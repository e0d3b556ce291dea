package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.positive;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;

final class ArithmeticSketches extends Sketches {
  @Override
  void write() {
    for (String kind : List.of("Add", "Sub", "Mul", "Div", "Max", "Min", "Sum")) {
      on(13, 2, 3).then(kind, positive(3));
      on(13, 2, 1).then(kind, positive(4, 1, 3));
    }
    for (String kind : List.of("Add", "Sub", "Mul", "Max", "Min")) {
      on(13, 2, 3).node(kind, weights(2, 1), "x");
      on(13, 2, 3).then(kind, "x");
    }
    for (String kind : List.of("Add", "Sub", "Max", "Min")) {
      on(13, 3, 1).then("Transpose").then("Tanh").then(kind, "x");
    }
    on(13, 5).then("Tanh").then("Sum", "x", weights(5));
    on(13, 5).then("Neg").then("Pow", 2).then("Pow", 1);
    on(8, 1, 3, 2, 2)
        .then(
            "BatchNormalization",
            weights(3),
            weights(3),
            weights(3),
            positive(3),
            with("spatial", 1));
    on(15, 2, 3)
        .then(
            "BatchNormalization",
            weights(3),
            weights(3),
            weights(3),
            positive(3),
            with("epsilon", 0.3),
            with("momentum", 0.1),
            with("training_mode", 0));
  }
}
