package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;
import org.hexagondiff.onnx.Wire;

final class LayoutSketches extends Sketches {
  @Override
  void write() {
    Wire.Tensor square = longs(1, 0, -1, 0).toBuilder().clearDims().addDims(2).addDims(2).build();
    Wire.Tensor column = longs(1, 0).toBuilder().addDims(1).build();
    on(13, 2, 3).then("GatherElements", square, with("axis", 1));
    on(13, 3, 2, 2).then("GatherND", square);
    on(13, 2, 3, 2).then("GatherND", column, with("batch_dims", 1));
    on(13, 3, 2).then("ScatterND", column, weights(2, 2));
    on(13, 2, 2).node("ScatterElements", weights(2, 3), square, "x", with("axis", 1));
    for (String reduction : List.of("add", "mul", "max", "min")) {
      on(18, 2, 2).then("Tanh").then("ScatterElements", square, "x", with("reduction", reduction));
    }
    on(13, 1, 8, 2, 3).then("DepthToSpace", with("blocksize", 2));
    on(13, 1, 8, 2, 3).then("DepthToSpace", with("blocksize", 2), with("mode", "CRD"));
    on(13, 1, 2, 4, 6).then("SpaceToDepth", with("blocksize", 2));
    on(14, 2, 3, 4).then("Trilu");
    on(14, 4, 3).then("Trilu", index(-1), with("upper", 0));
    on(13, 2, 3).then("Tile", longs(2, 3));
    on(13, 2, 3, 4).then("Reshape", longs(0, -1, 2));
    on(14, 2, 3).then("Reshape", longs(3, 2), with("allowzero", 1));
    for (int axis : new int[] {0, 2, 3, -1}) {
      on(13, 2, 3, 4).then("Flatten", with("axis", axis));
    }
    on(9, 2, 3, 4).then("Flatten");
    on(11, 1, 3, 1).then("Squeeze", list("axes", -1)).then("Unsqueeze", list("axes", 3, 0));
    on(13, 1, 3, 1).then("Squeeze", longs(0)).then("Unsqueeze", longs(-1, 1));
    on(13, 1, 3, 1).then("Squeeze");
    on(13, 2, 3, 4).then("Transpose");
    on(13, 2, 3, 4)
        .then("Transpose", list("perm", 1, 2, 0))
        .then("Flatten", with("axis", 0))
        .then("MatMul", weights(24, 2));
    on(13, 3, 1).then("Expand", longs(2, 1, 4));
    on(13, 3, 4).then("Gather", index(-1));
    on(13, 3, 4, 2)
        .then(
            "Gather",
            longs(3, 0, 0, -2).toBuilder().clearDims().addDims(2).addDims(2).build(),
            with("axis", 1));
    on(9, 4, 5).then("Slice", list("starts", 1), list("ends", 99));
    on(9, 4, 5).then("Slice", list("starts", -3), list("ends", -1), list("axes", 1));
    on(13, 4, 5)
        .then(
            "Slice",
            longs(-1, 0),
            longs(-Long.MAX_VALUE, Long.MAX_VALUE),
            longs(-1, 0),
            longs(-2, 3));
    on(13, 4, 5).then("Slice", longs(9, 1), longs(0, 4), "", longs(-1, 1));
    on(11, 2, 5)
        .then("Split", list("split", 2, 3), with("axis", 1))
        .also("b")
        .node("Concat", "b", LAST, with("axis", -1));
    on(13, 5, 2).then("Split", longs(1, 4)).also("b").node("Relu", "b");
    on(13, 4, 2).then("Split").also("b").then("Sub", "b");
    on(18, 7)
        .then("Split", with("num_outputs", 3))
        .also("b", "c")
        .node("Concat", "c", "b", with("axis", 0));
    on(13, 2, 3)
        .then("Relu")
        .then("Concat", weights(2, 1), "x", weights(2, 0), "x", with("axis", 1));
    on(9, 2, 3).then("Pad", list("pads", 1, 0, 0, 2), with("value", 1.5));
    on(13, 3, 4).then("Pad", longs(-1, 2, 1, -2), -2);
    on(18, 3, 4).then("Pad", longs(1, 2), "", longs(-1));
    for (String mode : List.of("edge", "reflect", "wrap")) {
      on(19, 3, 4).then("Pad", longs(1, 2, 2, 1), with("mode", mode));
    }
  }
}
