package org.hexagondiff.onnx.operator.activation;

import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class ActivationOperators {
  private ActivationOperators() {}

  public static void addTo(OperatorTable table) {
    for (Parametric activation : Parametric.values()) {
      table.put(activation.title, activation);
    }
    for (Activation plain :
        List.of(
            Activations.HARD_SWISH,
            Activations.MISH,
            Activations.ERF,
            Activations.SIGN,
            Activations.EXP,
            Activations.LOG,
            Activations.SIN,
            Activations.COS,
            Activations.TAN,
            Activations.ASIN,
            Activations.ACOS,
            Activations.ATAN,
            Activations.SINH,
            Activations.COSH,
            Activations.ASINH,
            Activations.ACOSH,
            Activations.ATANH)) {
      table.put(plain.name(), new Activate(plain));
    }
    table.put("Abs", new Activate(Rectifier.ABS));
    table.put("PRelu", new SlopedRelu());
    table.put("Gelu", new GeluForm());
    table.put("Round", call -> call.rounded(call.real(0)));
    table.put("Hardmax", new Hardmax());
    table.put("Clip", new Clip());
    table.putRuntime("Gelu", new Activate(Activations.GELU));
  }
}
