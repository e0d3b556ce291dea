package org.hexagondiff.tensor;

import org.jspecify.annotations.Nullable;

/**
 * A tensor that the graph computes.
 *
 * @param tensor the graph's tensor. For an integer type it holds {@code (code - zero) * step}, so
 *     that quantising and dequantising add no scaling.
 * @param grid a grid on which all values lie, if one is known; always known for an integer type
 * @param halves whether all values are known to be float16 numbers
 */
public record Computed(
    ElementType type, int[] shape, int tensor, @Nullable Grid grid, boolean halves)
    implements Value {
  public Computed(ElementType type, int[] shape, int tensor) {
    this(type, shape, tensor, null, false);
  }

  /** A tensor that holds numbers of this type as they are: no codes of others, nothing to round. */
  public static Computed exactly(ElementType type, int[] shape, int tensor) {
    Grid grid = type.isFloating() ? null : Grid.unit(type);
    return new Computed(type, shape, tensor, grid, type == ElementType.FLOAT16);
  }

  @Override
  public Computed reshaped(int... newShape) {
    return new Computed(type, newShape, tensor, grid, halves);
  }

  public Computed typed(ElementType newType) {
    return new Computed(newType, shape, tensor, grid, halves);
  }

  /** A tensor of this type and shape with new values. */
  public Computed next(int newTensor) {
    return new Computed(type, shape, newTensor);
  }

  /** A tensor each of whose values is one of this tensor's, or zero. */
  public Computed picked(int[] newShape, int newTensor) {
    Grid kept = grid != null && grid.isUniform() ? grid : null;
    return new Computed(type, newShape, newTensor, kept, halves);
  }
}
