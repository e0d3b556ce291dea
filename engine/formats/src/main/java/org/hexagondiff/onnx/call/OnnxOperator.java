package org.hexagondiff.onnx.call;

import java.util.Set;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** The meaning of an ONNX operator. Each family lists its own in an {@link OperatorTable}. */
public interface OnnxOperator {
  /** Adds the node's layers, or folds it, and returns its first output. */
  Value lower(NodeCall call);

  /**
   * Says why the node cannot be lowered, from no more than which of its inputs vary with the
   * network's. That lets one message name all such nodes.
   *
   * @return words to follow the operator's name, or null
   */
  default @Nullable String objection(Set<Integer> varying) {
    return isForConstants() && !varying.isEmpty() ? "of a computed tensor" : null;
  }

  /** Whether it serves only in computing shapes and weights. */
  default boolean isForConstants() {
    return false;
  }

  /** Whether the result depends on an input's values, and not just on its shape or type. */
  default boolean readsValuesOf(int input) {
    return true;
  }

  /** Which of the node's outputs {@link #lower} returns. Those before it are not given. */
  default int firstOutput() {
    return 0;
  }

  /**
   * Whether it works out the {@link Constant#drift} of its result. Others inherit their inputs'.
   */
  default boolean tracksDrift() {
    return false;
  }
}
