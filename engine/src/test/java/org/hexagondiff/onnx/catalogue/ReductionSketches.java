package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;

final class ReductionSketches extends Sketches {
  @Override
  void write() {
    on(13, 1, 2, 3, 3).then("GlobalAveragePool");
    on(13, 1, 2, 3, 2, 2).then("GlobalMaxPool");
    for (String kind : List.of("ReduceMean", "ReduceMax", "ReduceSum")) {
      on(11, 2, 3, 4).then(kind, list("axes", -1, 0));
      on(11, 2, 3).then(kind, with("keepdims", 0));
      on(18, 2, 3, 4).then(kind, longs(1), with("keepdims", 0));
      on(18, 2, 3).then(kind, longs(), with("noop_with_empty_axes", 1));
    }
    on(13, 2, 3).then("ReduceSum", longs(0));
    on(17, 2, 3).then("ReduceMean", list("axes", 0));
  }
}
