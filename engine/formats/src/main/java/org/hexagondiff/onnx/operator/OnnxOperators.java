package org.hexagondiff.onnx.operator;

import java.util.List;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.onnx.operator.activation.ActivationOperators;
import org.hexagondiff.onnx.operator.arithmetic.ArithmeticOperators;
import org.hexagondiff.onnx.operator.attention.AttentionOperators;
import org.hexagondiff.onnx.operator.choice.ChoiceOperators;
import org.hexagondiff.onnx.operator.constant.ConstantOperators;
import org.hexagondiff.onnx.operator.fused.FusedOperators;
import org.hexagondiff.onnx.operator.integer.IntegerOperators;
import org.hexagondiff.onnx.operator.layout.LayoutOperators;
import org.hexagondiff.onnx.operator.learned.LearnedOperators;
import org.hexagondiff.onnx.operator.linear.LinearOperators;
import org.hexagondiff.onnx.operator.normalisation.NormalisationOperators;
import org.hexagondiff.onnx.operator.quantised.QuantisedOperators;
import org.hexagondiff.onnx.operator.recurrent.RecurrentOperators;
import org.hexagondiff.onnx.operator.reduction.ReductionOperators;
import org.jspecify.annotations.Nullable;

/** The operators of all families. */
public final class OnnxOperators {
  private static final OperatorTable TABLE = new OperatorTable();

  static {
    // First, so that they take the nodes whose inputs are all constants.
    ConstantOperators.addTo(TABLE);
    ArithmeticOperators.addTo(TABLE);
    ActivationOperators.addTo(TABLE);
    LinearOperators.addTo(TABLE);
    ReductionOperators.addTo(TABLE);
    NormalisationOperators.addTo(TABLE);
    LayoutOperators.addTo(TABLE);

    QuantisedOperators.addTo(TABLE);
    FusedOperators.addTo(TABLE);
    AttentionOperators.addTo(TABLE);
    LearnedOperators.addTo(TABLE);
    RecurrentOperators.addTo(TABLE);
    IntegerOperators.addTo(TABLE);
    ChoiceOperators.addTo(TABLE);
  }

  private OnnxOperators() {}

  public static @Nullable OnnxOperator find(String name) {
    return TABLE.find(name);
  }

  public static Form form(String name) {
    return TABLE.form(name);
  }

  /** The operators that serve in a network, and not only in computing its constants. */
  public static List<String> names() {
    return TABLE.names();
  }
}
