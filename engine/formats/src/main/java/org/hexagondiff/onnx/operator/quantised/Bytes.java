package org.hexagondiff.onnx.operator.quantised;

import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Quantization;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;

/**
 * An input of a QOperator node.
 *
 * @param real the numbers that its codes stand for
 */
record Bytes(Value codes, Grid grid, Value real) {
  /** Reads the input that its scale and zero point follow. They may vary along an axis. */
  static Bytes along(NodeCall call, int index, int axis) {
    Value codes = call.value(index);
    Grid grid = QuantizeLinear.grid(call, index + 1, codes.type(), codes.shape(), axis, 0);
    return new Bytes(codes, grid, Quantization.dequantized(call, codes, grid, ElementType.FLOAT32));
  }

  static Bytes of(NodeCall call, int index) {
    call.scalar(index + 1);
    return along(call, index, 0);
  }

  float scale() {
    if (!grid.isUniform()) {
      throw new Refusal("onnxruntime takes one scale and zero point for an activation");
    }
    return (float) grid.steps().at(0);
  }

  int zero() {
    return (int) grid.zeros().at(0);
  }

  /** Adds all that a kernel knows of it, apart from the codes that are computed. */
  Derivation describe(Derivation kernel) {
    kernel.with(codes.shape()).with(grid.steps().values()).with(grid.zeros().values());
    return codes instanceof Constant stored ? kernel.with(stored.values()) : kernel.with("");
  }
}
