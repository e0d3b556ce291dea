package org.hexagondiff.diff;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.positive;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hexagondiff.Diff;
import org.hexagondiff.DiffOptions;
import org.hexagondiff.ModelSource;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;

/** Small models of the usual kinds, and ways to convert and compare them. */
final class Models {
  private Models() {}

  static Diff diff(byte[] first, byte[] second, DiffOptions options) {
    return Diff.of(ModelSource.of("first", first), ModelSource.of("second", second), options);
  }

  static Diff diff(Wire.Model first, Wire.Model second) {
    return diff(Sketch.bytes(first), Sketch.bytes(second), DiffOptions.defaults());
  }

  static Diff diff(Sketch first, Sketch second) {
    return diff(first.model(), second.model());
  }

  /** The copy that onnxruntime's optimiser saves. */
  static byte[] optimised(Wire.Model model, OptLevel level, Path folder)
      throws OrtException, IOException {
    Path file = folder.resolve("optimised.onnx");
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setOptimizationLevel(level);
      options.setOptimizedModelFilePath(file.toString());
      options.setIntraOpNumThreads(1);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      OrtEnvironment.getEnvironment().createSession(Sketch.bytes(model), options).close();
    }
    return Files.readAllBytes(file);
  }

  /** A convolution of three channels with its normalisation. */
  static Sketch block(Sketch sketch, int inputs) {
    return sketch
        .then("Conv", weights(3, inputs, 3, 3), weights(3), list("pads", 1, 1, 1, 1))
        .then(
            "BatchNormalization",
            weights(3),
            weights(3),
            weights(3),
            positive(3),
            with("epsilon", 1e-3));
  }

  static Sketch residualCnn() {
    Sketch sketch = block(new Sketch(17, 1, 2, 6, 6), 2).then("Relu");
    block(sketch, 3).then("Clip", 0, 6);
    return block(sketch, 3)
        .then("Add", resultOf(2))
        .then("LeakyRelu", with("alpha", 0.1))
        .then(
            "MaxPool", list("kernel_shape", 3, 3), list("pads", 1, 1, 1, 1), list("strides", 2, 2))
        .then("Flatten")
        .then("Gemm", weights(4, 27), weights(4), with("transB", 1))
        .then("Sigmoid");
  }

  /** One block on four tokens of width six, all spelt out as an exporter of opset 13 does it. */
  static Sketch encoder(Sketch sketch) {
    Sketch.Result x = last(norm(sketch));
    Sketch.Result queries = head(sketch, x, 0, 2, 1, 3);
    Sketch.Result keys = head(sketch, x, 0, 2, 3, 1);
    Sketch.Result values = head(sketch, x, 0, 2, 1, 3);
    sketch.node("MatMul", queries, keys).then("Div", Math.sqrt(3)).then("Softmax", with("axis", 3));
    sketch.then("MatMul", values).then("Transpose", list("perm", 0, 2, 1, 3));
    linear(sketch.then("Reshape", longs(0, 0, 6)), LAST).then("Add", x);
    Sketch.Result middle = last(norm(sketch));
    Sketch.Result hidden = last(linear(sketch, LAST));
    sketch.then("Div", Math.sqrt(2)).then("Erf").then("Add", 1);
    sketch.node("Mul", hidden, LAST).then("Mul", 0.5);
    return norm(linear(sketch, LAST).then("Add", middle));
  }

  private static Sketch.Result head(Sketch sketch, Sketch.Result x, long... order) {
    linear(sketch, x).then("Reshape", longs(0, 0, 2, 3));
    return last(sketch.then("Transpose", list("perm", order)));
  }

  private static Sketch linear(Sketch sketch, Object x) {
    return sketch.node("MatMul", x, weights(6, 6)).then("Add", weights(6));
  }

  private static Sketch norm(Sketch sketch) {
    Sketch.Result x = last(sketch);
    sketch.then("ReduceMean", list("axes", -1));
    Sketch.Result centred = last(sketch.node("Sub", x, LAST));
    sketch.then("Pow", 2).then("ReduceMean", list("axes", -1)).then("Add", 1e-5).then("Sqrt");
    return sketch.node("Div", centred, LAST).then("Mul", positive(6)).then("Add", weights(6));
  }

  private static Sketch.Result last(Sketch sketch) {
    return resultOf(sketch.graph.getNodeCount() - 1);
  }
}
