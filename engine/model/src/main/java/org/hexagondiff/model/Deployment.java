package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A model with the backends that a question about it covers.
 *
 * @param base the reading from which the others follow
 * @param named the runtime that the user has named, which may be meant for the other model
 */
public record Deployment(Model base, @Nullable Backend named) {
  /** Whether the named runtime runs its format. */
  public boolean takesNamed() {
    return named != null && named.base() == base.base();
  }

  /** Those of the named runtime, or else all that run its format. */
  public List<Backend> backends() {
    List<Backend> backends = new ArrayList<>();
    for (Backend backend : Backend.values()) {
      if (takesNamed() ? backend.runtime() == named : backend.base() == base.base()) {
        backends.add(backend);
      }
    }
    return backends;
  }

  /** Refuses a runtime of another format, unless the other model of a pair takes it. */
  public void requireFit(@Nullable Deployment other) {
    if (named != null
        && !takesNamed()
        && (other == null || other.named != named || !other.takesNamed())) {
      throw new Refusal(
          ("the runtime " + named.name().toLowerCase(Locale.ROOT))
              + (base.base() == Backend.STANDARD
                  ? " does not run ONNX models, which have standard and onnxruntime"
                  : " does not run TFLite models, which have litert, xnnpack and micro"));
    }
  }
}
