package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;

final class FusedSketches extends Sketches {
  @Override
  void write() {
    for (String activation : List.of("Relu", "Tanh", "Sigmoid")) {
      on(13, 1, 2, 3, 3)
          .then(
              "ms:FusedConv", weights(2, 2, 1, 1), weights(2), "x", with("activation", activation));
      on(13, 1, 4).then("ms:FusedGemm", weights(4, 3), weights(3), with("activation", activation));
    }
    for (String activation : List.of("Clip", "HardSigmoid")) {
      on(13, 1, 2, 3, 3)
          .then(
              "ms:FusedConv",
              weights(2, 2, 2, 2),
              with("activation", activation),
              with("activation_params", new float[] {0.2f, 0.6f}));
    }
    on(13, 1, 4)
        .then(
            "ms:FusedGemm",
            weights(4, 5),
            weights(5),
            with("activation", "LeakyRelu"),
            with("activation_alpha", 0.2));
    on(13, 4, 2)
        .then(
            "ms:FusedMatMul",
            weights(3, 4),
            with("transA", 1),
            with("transB", 1),
            with("alpha", 0.3));
    on(13, 9).then("ms:Gelu");
    on(13, 2, 4).then("ms:BiasGelu", weights(4));
    on(13, 2, 4).then("ms:FastGelu", weights(4));
    on(13, 9).then("ms:QuickGelu", with("alpha", 1.3));
  }
}
