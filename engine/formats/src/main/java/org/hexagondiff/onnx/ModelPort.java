package org.hexagondiff.onnx;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Value;

/**
 * An input or output of a model.
 *
 * @param keys the classes under which a ZipMap files the values, or none
 */
public record ModelPort(String name, String type, List<Integer> shape, Use use, List<String> keys) {
  /** What becomes of a port. The graph's two ends are the free and the compared ones, joined. */
  public enum Use {
    FREE,
    FIXED,
    UNUSED,
    COMPARED,
    LABEL,
    LEFT_OUT
  }

  private static final int STRING = 8;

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

  public int size() {
    return shape.stream().reduce(1, Math::multiplyExact);
  }
}
