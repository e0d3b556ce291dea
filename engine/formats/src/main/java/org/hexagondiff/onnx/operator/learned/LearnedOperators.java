package org.hexagondiff.onnx.operator.learned;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class LearnedOperators {
  private LearnedOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("ai.onnx.ml.Scaler", Preprocessing.SCALER);
    table.put("ai.onnx.ml.Normalizer", Preprocessing.NORMALIZER);
    table.put("ai.onnx.ml.Imputer", Preprocessing.IMPUTER);
    table.put("ai.onnx.ml.Binarizer", Preprocessing.BINARIZER);
    table.put("ai.onnx.ml.ArrayFeatureExtractor", Preprocessing.EXTRACTOR);
    table.put("ai.onnx.ml.LinearRegressor", LinearModel.REGRESSOR);
    table.put("ai.onnx.ml.LinearClassifier", LinearModel.CLASSIFIER);
  }
}
