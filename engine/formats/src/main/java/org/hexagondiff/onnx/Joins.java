package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;

/** Writes the nodes that join the results of a loop's rounds. */
record Joins(Wire.Graph.Builder graph, Copier copier, int opset) {
  private static final int INT = 2;
  private static final int INTS = 7;

  /** Joins tensors along a new axis. */
  void stack(List<String> tensors, int axis, String output) {
    String axes = output + "#axes";
    graph.addInitializer(integer(axes, axis).addDims(1));
    List<String> parts = new ArrayList<>();
    for (String tensor : tensors) {
      String part = output + "#part" + parts.size();
      copier.spend(0, part.length());
      Wire.Node.Builder widened = Copier.node("Unsqueeze", part, List.of(tensor));
      if (opset < 13) {
        widened.addAttribute(
            Wire.Attribute.newBuilder().setName("axes").setType(INTS).addIntegers(axis));
      } else {
        widened.addInput(axes);
      }
      graph.addNode(copier.counted(widened));
      parts.add(part);
    }
    concatenate(parts, axis, output);
  }

  void concatenate(List<String> tensors, int axis, String output) {
    if (tensors.isEmpty()) {
      throw new Refusal("there is nothing to join into " + Names.quoted(output));
    }
    graph.addNode(copier.counted(Copier.node("Concat", output, tensors).addAttribute(axis(axis))));
  }

  static Wire.Tensor.Builder integer(String name, long value) {
    return Wire.Tensor.newBuilder().setName(name).setType(ElementType.INT64.code()).addLongs(value);
  }

  static Wire.Attribute.Builder axis(int axis) {
    return Wire.Attribute.newBuilder().setName("axis").setType(INT).setInteger(axis);
  }
}
