package org.hexagondiff.lowering.litert;

import java.util.function.IntToDoubleFunction;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.RoundingRule.OfCodes.Kernel;
import org.jspecify.annotations.Nullable;

/**
 * One runtime's arithmetic for a node.
 *
 * @param identity a digest of all that fixes the kernel
 * @param excess for each neuron, a limit on how much more than half a step its level is from the
 *     real operator's value, once both are clamped. Proofs rest on it.
 * @param kernel null if only the excess is known
 * @param delegated whether XNNPACK's own kernel runs
 */
record Rule(
    String identity, IntToDoubleFunction excess, @Nullable Kernel kernel, boolean delegated) {
  Rule(Derivation identity, double excess, @Nullable Kernel kernel, boolean delegated) {
    this(identity.finish(), j -> excess, kernel, delegated);
  }

  /**
   * Where XNNPACK leaves a node to LiteRT's optimised kernel, that may break ties upward or
   * truncate its product, by its build and by a value's place in a vector. That adds half a step.
   */
  Rule asOptimised(Backend backend) {
    return backend == Backend.XNNPACK
        ? new Rule("optimised " + identity, j -> excess.applyAsDouble(j) + 0.5, null, false)
        : this;
  }
}
