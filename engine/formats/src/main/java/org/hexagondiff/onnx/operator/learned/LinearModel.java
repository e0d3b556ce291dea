package org.hexagondiff.onnx.operator.learned;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.normalisation.Softmax;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** LinearRegressor, and the scores of LinearClassifier. Its label is read from its attributes. */
enum LinearModel implements OnnxOperator {
  REGRESSOR,
  CLASSIFIER;

  @Override
  public Value lower(NodeCall call) {
    Attributes attributes = call.attributes;
    Computed x = call.real(0).typed(ElementType.FLOAT32);
    if ((x.rank() != 1 && x.rank() != 2) || x.size() == 0) {
      throw new Refusal("its input must be a row or a matrix of features");
    }
    int[] shape = Shapes.raised(x.shape(), 2);
    Constant coefficients = call.attributes.floats("coefficients");
    int outputs = coefficients.size() / shape[1];
    boolean shifted = this == CLASSIFIER || attributes.has("intercepts");
    Constant intercepts = shifted ? call.attributes.floats("intercepts") : Constant.scalar(0);
    if (outputs * shape[1] != coefficients.size() || (shifted && intercepts.size() != outputs)) {
      throw new Refusal("its coefficients and intercepts do not fit " + shape[1] + " features");
    }
    if (this == CLASSIFIER) {
      attributes.irrelevant("multi_class"); // It tells how the model was trained.
      if (outputs == 1) {
        throw Attributes.disputed("a classifier with one row of coefficients");
      }
      int labels =
          attributes.has("classlabels_strings")
              ? attributes.get("classlabels_strings", String[].class).length
              : attributes.integers("classlabels_ints").length;
      if (labels != outputs) {
        throw new Refusal("it has " + labels + " labels for " + outputs + " scores");
      }
    } else if (attributes.integer("targets", 1) != outputs) {
      throw new Refusal("it has coefficients for " + outputs + " targets");
    }
    Constant weights = (Constant) call.transposed(coefficients.reshaped(outputs, shape[1]), 1, 0);
    Computed scores =
        call.real(MatrixProducts.rowsTimes(call, x.reshaped(shape), weights, intercepts));
    String transform = attributes.text("post_transform", "NONE");
    if (outputs == 1 && !transform.equals("NONE")) {
      throw Attributes.disputed("post_transform on a single score");
    }
    return switch (transform) {
      case "NONE" -> scores;
      case "SOFTMAX" -> Softmax.PLAIN.of(call, scores, 1, 13);
      case "LOGISTIC" -> call.activated(scores, Activations.SIGMOID);
      default -> throw Attributes.unsupported("post_transform", transform);
    };
  }

  @Override
  public int firstOutput() {
    return this == CLASSIFIER ? 1 : 0;
  }
}
