package org.hexagondiff.onnx.tensor;

import java.util.Arrays;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Recipe;

/**
 * A tensor that is known at load.
 *
 * @param roundings how many double roundings may lie between a value and the real number meant
 * @param recipe identifies those real numbers; empty if the values are exact
 */
public record Constant(ElementType type, int[] shape, double[] values, int roundings, String recipe)
    implements Value {
  public Constant(ElementType type, int[] shape, double[] values) {
    this(type, shape, values, 0, "");
  }

  public static Constant scalar(double value) {
    return scalar(ElementType.FLOAT64, value);
  }

  public static Constant scalar(ElementType type, double value) {
    return new Constant(type, new int[0], new double[] {value});
  }

  public boolean isExact() {
    return roundings == 0;
  }

  /** Whether this is one exact number, equal to {@code value}. */
  public boolean is(double value) {
    return isExact() && values.length == 1 && values[0] == value;
  }

  @Override
  public Constant reshaped(int... newShape) {
    return new Constant(type, newShape, values, roundings, recipe);
  }

  public Constant typed(ElementType newType) {
    return new Constant(newType, shape, values, roundings, recipe);
  }

  /** Returns {@code values[sources[j]]}, or zero where the source is negative. */
  public Constant selected(MemoryBudget budget, int[] newShape, int[] sources) {
    double[] moved = budget.doubles(sources.length);
    for (int j = 0; j < moved.length; j++) {
      moved[j] = sources[j] < 0 ? 0 : values[sources[j]];
    }
    String how = isExact() ? "" : new Recipe("select").with(recipe).with(sources).finish();
    return new Constant(type, newShape, moved, roundings, how);
  }

  public Constant broadcast(MemoryBudget budget, int[] to) {
    Shapes.requireBroadcast(shape, to);
    return values.length == Shapes.size(to)
        ? reshaped(to)
        : selected(budget, to, Indexing.broadcast(budget, shape, to));
  }

  /** Returns a value for each element of a shape, or a single one that serves them all. */
  public Constant spread(MemoryBudget budget, int[] over) {
    Shapes.requireBroadcast(shape, over);
    return values.length == 1 ? this : broadcast(budget, over);
  }

  /** Reads an array that {@link #spread} made. */
  public double at(int index) {
    return values[values.length == 1 ? 0 : index];
  }

  /** The recipe of a layer that holds these weights and this bias. */
  public static String recipe(Constant weights, Constant bias) {
    return weights.isExact() && bias.isExact()
        ? ""
        : new Recipe("layer").with(weights.recipe).with(bias.recipe).finish();
  }

  /** Whether there are values, and all are equal. */
  public boolean isUniform() {
    return values.length > 0 && Arrays.stream(values).allMatch(value -> value == values[0]);
  }
}
