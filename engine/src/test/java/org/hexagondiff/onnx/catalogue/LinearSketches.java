package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.List;

final class LinearSketches extends Sketches {
  @Override
  void write() {
    products();
    windows();
  }

  private void products() {
    on(8, -1, 4).then("Gemm", weights(4, 3), weights(3));
    on(11, 1, 4).then("Gemm", weights(3, 4), with("transB", 1));
    on(13, 4, 1)
        .then(
            "Gemm", weights(4, 3), 0.5, with("transA", 1), with("alpha", 0.3), with("beta", -2.0));
    on(13, 2, 4).then("Gemm", weights(4, 3), weights(2, 1), with("alpha", 0.3));
    on(13, 2, 4).then("Gemm", weights(4, 3), weights(1, 3));
    on(13, 4, 2).node("Gemm", weights(3, 4), "x", weights(3, 2), with("alpha", 2.5));
    on(13, 1, 4).then("Gemm", weights(4, 4), "x", with("beta", 0.7));
    on(13, 4).then("MatMul", weights(4, 3));
    on(13, 4).node("MatMul", weights(3, 4), "x");
    on(13, 2, 3, 4).then("MatMul", weights(4, 5)).then("Add", weights(5)).then("Relu");
    on(13, 2, 4).then("MatMul", weights(4));
    on(13, 2, 4).then("MatMul", weights(1, 1, 4, 3));
    on(13, 2, 4, 3).node("MatMul", weights(5, 4), "x");
    on(13, 2, 4, 3).node("MatMul", weights(4), "x");
  }

  private void windows() {
    on(9, 1, 2, 5, 6).then("Conv", weights(3, 2, 2, 3));
    on(11, 1, 4, 7, 6)
        .then(
            "Conv",
            weights(6, 2, 3, 2),
            weights(6),
            with("group", 2),
            list("strides", 2, 1),
            list("dilations", 1, 2),
            list("pads", 1, 0, 2, 3),
            list("kernel_shape", 3, 2));
    on(17, 1, 2, 9).then("Conv", weights(3, 2, 3), list("strides", 2), list("pads", 2, 1));
    on(17, 1, 2, 4, 4)
        .then("Pad", longs(0, 0, 1, 2, 0, 0, 0, 1))
        .then("Conv", weights(2, 2, 3, 3), list("pads", 1, 1, 1, 1));
    on(17, 1, 4, 4, 2)
        .then("Transpose", list("perm", 0, 3, 1, 2))
        .then("Conv", weights(3, 2, 2, 2))
        .then("Transpose", list("perm", 0, 2, 3, 1))
        .then("Add", weights(3))
        .then("Relu");
    for (String mode : List.of("SAME_UPPER", "SAME_LOWER", "VALID", "NOTSET")) {
      Object padding = with("auto_pad", mode);
      on(17, 1, 2, 6, 5).then("Conv", weights(2, 2, 3, 2), list("strides", 2, 1), padding);
      on(17, 1, 2, 6, 6).then("Conv", weights(2, 2, 1, 1), list("strides", 2, 2), padding);
      for (String kind : List.of("MaxPool", "AveragePool")) {
        on(17, 1, 2, 6, 5).then(kind, list("kernel_shape", 3, 2), list("strides", 2, 1), padding);
      }
    }
    for (String kind : List.of("MaxPool", "AveragePool")) {
      on(13, 1, 2, 1, 1).then(kind, list("kernel_shape", 3, 3), list("pads", 1, 1, 1, 1));
      on(8, 2, 2, 4, 5).then(kind, list("kernel_shape", 3, 3), list("pads", 1, 2, 0, 1));
      on(12, 1, 2, 7).then(kind, list("kernel_shape", 2), list("strides", 2), with("ceil_mode", 1));
      on(19, 1, 1, 6, 7).then(kind, list("kernel_shape", 2, 3), list("dilations", 3, 2));
      on(19, 1, 1, 5, 6)
          .then(
              kind,
              list("kernel_shape", 3, 3),
              list("strides", 2, 2),
              list("pads", 1, 1, 1, 1),
              with("ceil_mode", 1));
    }
    on(12, 1, 1, 4, 4)
        .then("MaxPool", list("kernel_shape", 2, 2), with("storage_order", 1))
        .also("unused");
    on(11, 1, 2, 4, 5)
        .then(
            "AveragePool",
            list("kernel_shape", 3, 3),
            list("pads", 1, 2, 0, 1),
            with("count_include_pad", 1));
    on(19, 1, 1, 6, 6)
        .then(
            "AveragePool",
            list("kernel_shape", 3, 3),
            list("strides", 2, 2),
            list("pads", 1, 1, 1, 1),
            with("count_include_pad", 1),
            with("ceil_mode", 1));
  }
}
