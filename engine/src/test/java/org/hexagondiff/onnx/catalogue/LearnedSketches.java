package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** What skl2onnx writes for scalers and linear models. */
final class LearnedSketches extends Sketches {
  private final Random random = new Random(13);

  @Override
  void write() {
    for (int i = 0; i < RANDOM_MODELS / 8; i++) {
      int rows = random.nextInt(1, 3);
      int features = random.nextInt(2, 6);
      preprocessing(rows, features);
      models(rows, features, 2 + i % 3);
    }
    on(13, 2, 3).then("ml:Scaler", numbers("offset", 1), numbers("scale", 1));
    on(13, 2, 3).then("ml:LinearRegressor", numbers("coefficients", 3));
    on(13, 1, 4).then("Softmax").then("ml:Normalizer", with("norm", "L1"));
  }

  private void preprocessing(int rows, int features) {
    on(13, rows, features)
        .then("ml:Scaler", numbers("offset", features), numbers("scale", features));
    for (String norm : List.of("MAX", "L1", "L2")) {
      on(13, rows, features).then("ml:Normalizer", with("norm", norm));
    }
    on(13, rows, features)
        .then(
            "ml:Imputer",
            numbers("imputed_value_floats", features),
            with("replaced_value_float", Double.NaN));
    on(13, rows, features).then("ml:Binarizer", with("threshold", random.nextGaussian()));
    on(13, rows, features)
        .then("ml:ArrayFeatureExtractor", longs(random.longs(3, 0, features).toArray()));
  }

  private void models(int rows, int features, int outputs) {
    on(13, rows, features)
        .then(
            "ml:LinearRegressor",
            numbers("coefficients", outputs * features),
            numbers("intercepts", outputs),
            with("targets", outputs));
    for (String transform : List.of("NONE", "SOFTMAX", "LOGISTIC")) {
      on(13, rows, features)
          .then(
              "ml:LinearClassifier",
              numbers("coefficients", outputs * features),
              numbers("intercepts", outputs),
              list("classlabels_ints", IntStream.range(0, outputs).asLongStream().toArray()),
              with("multi_class", random.nextInt(2)),
              with("post_transform", transform))
          .also("scores")
          .node("Identity", "scores");
    }
  }

  private Object numbers(String name, int count) {
    float[] numbers = new float[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = random.nextFloat(-1, 1);
    }
    return with(name, numbers);
  }
}
