package org.hexagondiff.onnx.operator.layout;

import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Padding in each of its modes. A negative amount crops. */
final class Pad implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    // Integers are padded with a code, so they must be held as codes.
    Value x = call.value(0) instanceof Computed computed ? call.computed(computed) : call.value(0);
    int[] pads = call.integers("pads", 1, 11);
    int[] axes = call.opset >= 18 && call.has(3) ? call.integers(3) : Shapes.range(x.rank());
    String mode = call.attributes.text("mode", "constant");
    if (!List.of("constant", "edge", "reflect", "wrap").contains(mode)) {
      throw Attributes.unsupported("mode", mode);
    }
    if (pads.length != 2 * axes.length) {
      throw new Refusal("pads has " + pads.length + " entries for " + axes.length + " axes");
    }
    Shapes.marked(axes, x.rank());
    Indexing indexing = new Indexing(call.budget, x.shape());
    for (int i = 0; i < axes.length; i++) {
      int axis = Shapes.axis(axes[i], x.rank());
      indexing.visit(axis, visited(call, mode, x.shape()[axis], pads[i], pads[axes.length + i]));
    }
    int[] sources = indexing.sources();
    Value padded = call.selected(x, indexing.shape(), sources);
    double fill = call.opset < 11 ? call.attributes.number("value", 0) : fill(call);
    if (fill == 0 || !mode.equals("constant")) {
      return padded;
    }
    double[] border = call.budget.doubles(sources.length);
    for (int j = 0; j < border.length; j++) {
      border[j] = sources[j] < 0 ? fill : 0;
    }
    Constant shift = new Constant(x.type(), padded.shape(), border);
    if (padded instanceof Computed y && !y.type().isFloating()) {
      return y.picked(y.shape(), call.affine(y, Constant.scalar(1), shift).tensor());
    }
    return Binary.of(call, Folding.ADD, padded, shift);
  }

  private static double fill(NodeCall call) {
    return call.has(2) ? call.scalar(2) : 0;
  }

  private static int[] visited(NodeCall call, String mode, int length, int before, int after) {
    int[] visited = call.budget.ints(Shapes.dimension((long) length + before + after));
    int start = (int) Math.min(length, Math.max(0, -(long) before));
    int kept = Shapes.dimension((long) length + Math.min(0, before) + Math.min(0, after));
    boolean copies = !mode.equals("constant");
    int most = mode.equals("reflect") ? kept - 1 : mode.equals("wrap") ? kept : Integer.MAX_VALUE;
    if (copies && (kept == 0 || Math.max(before, after) > most)) {
      throw new Refusal("an axis of length " + kept + " is too short to pad in mode " + mode);
    }
    for (int i = 0; i < visited.length; i++) {
      int at = i - Math.max(0, before);
      if (at >= 0 && at < kept) {
        visited[i] = start + at;
      } else {
        visited[i] =
            switch (mode) {
              case "edge" -> start + (at < 0 ? 0 : kept - 1);
              case "reflect" -> start + (at < 0 ? -at : 2 * (kept - 1) - at);
              case "wrap" -> start + Math.floorMod(at, kept);
              default -> -1;
            };
      }
    }
    return visited;
  }
}
