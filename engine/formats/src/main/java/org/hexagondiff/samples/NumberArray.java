package org.hexagondiff.samples;

import java.nio.ByteBuffer;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Layouts;

/** An array of numbers as NumPy stores it, in a buffer that nothing else changes. */
public final class NumberArray {
  private final NpyHeader header;
  private final ByteBuffer data;

  /** Takes the array from the front of a buffer, and leaves the rest. */
  NumberArray(NpyHeader header, ByteBuffer bytes) {
    this.header = header;
    if (Layouts.size(shape()) > bytes.remaining() / header.type().bytes()) {
      throw new Refusal("truncated: too short for an array of shape " + shape());
    }
    data = bytes.slice().order(header.order());
    bytes.position(bytes.position() + size() * header.type().bytes());
  }

  /** Copies row-major values. */
  public static NumberArray of(double[] values, List<Integer> shape) {
    if (values.length != Layouts.size(shape) || values.length > Integer.MAX_VALUE / Double.BYTES) {
      throw new Refusal(
          values.length + " values do not make an array of shape " + shape + " under 2 GB");
    }
    ByteBuffer bytes = ByteBuffer.allocate(values.length * Double.BYTES);
    bytes.asDoubleBuffer().put(values);
    return ofDoubles(bytes, shape);
  }

  static NumberArray ofDoubles(ByteBuffer bytes, List<Integer> shape) {
    return new NumberArray(
        new NpyHeader(NpyType.F8, bytes.order(), false, List.copyOf(shape)), bytes);
  }

  public List<Integer> shape() {
    return header.shape();
  }

  int size() {
    return (int) Layouts.size(shape());
  }

  /** Returns an element by its row-major position. */
  double get(int element) {
    return header.type().get(data, header.columnMajor() ? transposed(element) : element);
  }

  /** Returns all elements, row-major. */
  public double[] values() {
    double[] values = new double[size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(i);
    }
    return values;
  }

  /** Takes the array as rows of some width, and returns these of their columns. */
  NumberArray picked(int width, List<Integer> columns) {
    int rows = size() / width;
    ByteBuffer picked = ByteBuffer.allocate(rows * columns.size() * Double.BYTES);
    for (int row = 0; row < rows; row++) {
      for (int column : columns) {
        picked.putDouble(get(row * width + column));
      }
    }
    return ofDoubles(picked.flip(), List.of(rows, columns.size()));
  }

  /** Returns the column-major position of a row-major one. */
  private int transposed(int element) {
    int position = 0;
    int rest = element;
    for (int axis = shape().size() - 1; axis >= 0; axis--) {
      int dimension = shape().get(axis);
      position = position * dimension + rest % dimension;
      rest /= dimension;
    }
    return position;
  }
}
