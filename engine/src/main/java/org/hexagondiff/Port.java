package org.hexagondiff;

import java.util.List;
import org.hexagondiff.model.ModelPort;

/**
 * An input or output of a model.
 *
 * @param name its name in the file
 * @param type its element type, such as {@code float32}
 * @param shape its dimensions; a dynamic one that was given no size counts as 1
 * @param role what becomes of it
 */
public record Port(String name, String type, List<Integer> shape, Role role) {
  /** What becomes of a port. */
  public enum Role {
    /** An input that varies. A network's flat input runs through these in order. */
    FREE,
    /** An input that is held constant. */
    FIXED,
    /** An input that nothing reads. */
    UNUSED,
    /** An output of numbers. A network's flat output runs through these in order. */
    COMPARED,
    /** An output that holds no floats. Top-1 is about it, and distances leave it out. */
    LABEL,
    /** An output other than the one that was chosen. */
    LEFT_OUT
  }

  static Port of(ModelPort port) {
    return new Port(port.name(), port.type(), port.shape(), Role.valueOf(port.use().name()));
  }

  /** {@return whether it holds token ids or the like, which stay as each sample has them} */
  public boolean isSampled() {
    return role == Role.FREE && ModelPort.isSampled(type);
  }

  /** {@return the number of its elements} */
  public int size() {
    return shape.stream().reduce(1, (a, b) -> (int) Math.min(Integer.MAX_VALUE, (long) a * b));
  }
}
