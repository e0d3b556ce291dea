package org.hexagondiff.graph;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A runtime on one kind of CPU, which gives each operator one meaning. Each computes what its
 * parent does, except at the nodes where a reader notes a {@link Departure}.
 */
public enum Backend {
  STANDARD(null),
  /** A default session where products of bytes are exact, as with VNNI. */
  ONNXRUNTIME(STANDARD),
  /** The same with AVX2 but no VNNI. */
  ONNXRUNTIME_AVX2(ONNXRUNTIME),
  LITERT(null),
  XNNPACK(LITERT),
  MICRO(LITERT);

  public final @Nullable Backend parent;

  Backend(@Nullable Backend parent) {
    this.parent = parent;
  }

  /** The backend that has its runtime's name. */
  public Backend runtime() {
    return this == ONNXRUNTIME_AVX2 ? ONNXRUNTIME : this;
  }

  /** What a person calls it. */
  public String title() {
    return switch (this) {
      case STANDARD -> "the ONNX standard";
      case ONNXRUNTIME_AVX2 -> "onnxruntime without VNNI";
      default -> name().toLowerCase(Locale.ROOT);
    };
  }

  /** The backend for which a file of its format is read first. */
  public Backend base() {
    return parent == null ? this : parent.base();
  }
}
