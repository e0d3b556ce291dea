package org.hexagondiff.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input as a model's file declares it.
 *
 * @param type the name of its element type, which may be one that is not read
 * @param axes null if not even their number is declared
 */
public record DeclaredInput(String name, String type, @Nullable List<Axis> axes) {
  /** A dynamic axis has the size 0, and may have a name. */
  public record Axis(int size, String name) {}

  /** Describes a port that is not lowered. A dynamic axis counts as 1. */
  public ModelPort unsized(ModelPort.Use use) {
    List<Integer> shape =
        axes == null ? List.of() : axes.stream().map(axis -> Math.max(1, axis.size)).toList();
    return new ModelPort(name, type, shape, use, List.of());
  }
}
