package org.hexagondiff.graph;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A layer's receptive field: which neurons of its inputs each of its own neurons reads. Switch on
 * the shape in an expression, so that a new one fails to compile there.
 */
public final class Field {
  /** How the neurons that are read are told. */
  public enum Shape {
    NOTHING,
    /** The neuron in the same place of each input. */
    OWN_PLACE,
    /** A few anywhere: the {@link Field#column}s from one {@link Field#start} up to the next. */
    LISTED,
    /** Those under a {@link Field#window}. */
    WINDOW,
    EVERYTHING,
    /** All of the group in which it lies itself. */
    GROUP,
    /** A row of the left factor and a column of the right, as {@link Layer.Product} has them. */
    ROW_AND_COLUMN
  }

  private static final int[] NONE = {};

  public final Shape shape;
  private final @Nullable Window window;
  private final int[] starts;
  private final int[] columns;

  Field(Shape shape) {
    this(shape, null, NONE, NONE);
  }

  Field(Shape shape, @Nullable Window window, int[] starts, int[] columns) {
    this.shape = shape;
    this.window = window;
    this.starts = starts;
    this.columns = columns;
  }

  public Window window() {
    return Objects.requireNonNull(window);
  }

  public int start(int neuron) {
    return starts[neuron];
  }

  public int column(int entry) {
    return columns[entry];
  }

  /** Gives each neuron of a listed field the label of the first that it reads, or else 0. */
  public int[] firstRead(int[] labels) {
    int[] own = new int[starts.length - 1];
    for (int j = 0; j < own.length; j++) {
      own[j] = starts[j] < starts[j + 1] ? labels[columns[starts[j]]] : 0;
    }
    return own;
  }
}
