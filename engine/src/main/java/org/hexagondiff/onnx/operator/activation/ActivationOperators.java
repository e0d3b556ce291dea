package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.relax.Activations;

/** The table of this family. */
public final class ActivationOperators {
  private ActivationOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Relu", new Activate(Rectifier.RELU));
    table.put("Abs", new Activate(Rectifier.ABS));
    table.put("Tanh", new Activate(Activations.TANH));
    table.put("Sigmoid", new Activate(Activations.SIGMOID));
    table.put("Softplus", new Activate(Activations.SOFTPLUS));
    table.put("HardSwish", new Activate(Activations.HARD_SWISH));
    table.put("LeakyRelu", Parametric.LEAKY_RELU);
    table.put("PRelu", Parametric.PRELU);
    table.put("HardSigmoid", Parametric.HARD_SIGMOID);
    table.put("Gelu", Parametric.GELU);
    table.put("Clip", new Clip());
    table.putRuntime("Gelu", new Activate(Activations.GELU));
  }
}
