package org.hexagondiff.blame;

import java.util.BitSet;
import java.util.List;

/**
 * A part of the second network that differs from the first.
 *
 * @param name that of the stored tensor, or else of the node that rounds or differs
 * @param nodes the first network's nodes that must all stay as they are for it to go away. If it is
 *     unmatched, they are the second's weight tensors.
 * @param joints where its sections of the {@link Splice} end
 * @param bytes the size of the first's weights in those, as float32
 */
public record Change(Cause cause, String name, List<String> nodes, BitSet joints, long bytes) {
  /** How it differs. */
  public enum Cause {
    WEIGHTS,
    QUANTISER,
    FLOAT16,
    CONSTANTS,
    NODE,
    /** It has weights without a counterpart. */
    UNMATCHED;

    boolean rounds() {
      return this == QUANTISER || this == FLOAT16;
    }
  }
}
