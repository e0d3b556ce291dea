package org.hexagondiff.onnx;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.ModelPort.Use;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/** Describes the inputs and outputs of an ONNX graph. */
final class Ports {
  private static final int STRING = 8;

  private Ports() {}

  static ModelPort of(String name, Value value, Use use, List<String> keys) {
    List<Integer> shape = Arrays.stream(value.shape()).boxed().toList();
    return new ModelPort(name, value.type().toString(), shape, use, keys);
  }

  /** A port that was not lowered, as the file declares it. A dynamic axis counts as 1. */
  static ModelPort declared(Wire.Port port, Use use) {
    Wire.TensorType tensor = port.getType().getTensor();
    List<Integer> shape =
        tensor.getShape().getDimensionList().stream()
            .map(axis -> (int) Math.min(Integer.MAX_VALUE, Math.max(1, axis.getSize())))
            .toList();
    return new ModelPort(port.getName(), typeName(tensor.getElement()), shape, use, List.of());
  }

  private static String typeName(int code) {
    try {
      return code == STRING ? "string" : ElementType.of(code).toString();
    } catch (Refusal unread) {
      return "other";
    }
  }
}
