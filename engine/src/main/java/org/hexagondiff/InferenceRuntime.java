package org.hexagondiff;

import java.util.Locale;
import org.hexagondiff.graph.Backend;

/** What runs a model. Runtimes agree on float32 models, but each has its own integer arithmetic. */
public enum InferenceRuntime {
  /** An ONNX file as the standard defines it. */
  STANDARD,
  /** An ONNX file in a default session of onnxruntime on an x86 CPU, with or without VNNI. */
  ONNXRUNTIME,
  /** A TFLite file in LiteRT's reference kernels. */
  LITERT,
  /** A TFLite file in LiteRT's default interpreter on x86. */
  XNNPACK,
  /** A TFLite file in TFLite Micro, and so in CMSIS-NN. */
  MICRO;

  static InferenceRuntime of(Backend backend) {
    return valueOf(backend.runtime().name());
  }

  Backend backend() {
    return Backend.valueOf(name());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
