package org.hexagondiff.samples;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.graph.Refusal;

/** A NumPy array, cut into {@code count} samples of {@code size} values. */
record NpyArray(NpyHeader header, ByteBuffer data, int count, int size) implements SampleRows {
  /** Maps a file without copying it. */
  static ByteBuffer map(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      if (channel.size() > Integer.MAX_VALUE) {
        throw new Refusal("larger than the limit of 2 GB for .npy");
      }
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
    }
  }

  /** Takes the whole array as one sample. */
  static NpyArray whole(ByteBuffer bytes) {
    NpyHeader header = NpyHeader.read(bytes);
    return of(header, bytes, 1, Layouts.size(header.shape()));
  }

  /** Takes the array as one sample of the input's shape, or as several along its first axis. */
  static NpyArray samples(ByteBuffer bytes, List<Integer> inputShape) {
    return samples(NpyHeader.read(bytes), bytes, inputShape);
  }

  /** The same for a copy of row-major values. */
  static NpyArray samples(double[] values, List<Integer> shape, List<Integer> inputShape) {
    if (values.length != Layouts.size(shape) || values.length > Integer.MAX_VALUE / Double.BYTES) {
      throw new Refusal(
          values.length + " values do not make an array of shape " + shape + " under 2 GB");
    }
    ByteBuffer bytes = ByteBuffer.allocate(values.length * Double.BYTES);
    bytes.asDoubleBuffer().put(values);
    return samples(
        new NpyHeader(NpyType.F8, bytes.order(), false, List.copyOf(shape)), bytes, inputShape);
  }

  private static NpyArray samples(NpyHeader header, ByteBuffer bytes, List<Integer> inputShape) {
    List<Integer> shape = header.shape();
    long inputs = Layouts.size(inputShape);
    boolean single = shape.isEmpty() || Layouts.size(shape) == inputs;
    List<Integer> sampleShape = single ? shape : shape.subList(1, shape.size());
    String shapes = "the array has shape " + shape + ", but the model's input is " + inputShape;
    if (Layouts.size(sampleShape) != inputs) {
      throw new Refusal(shapes);
    }
    if (Layouts.conflict(sampleShape, inputShape)) {
      throw new Refusal(shapes + "; transpose it to the model's layout");
    }
    return of(header, bytes, single ? 1 : shape.get(0), inputs);
  }

  private static NpyArray of(NpyHeader header, ByteBuffer bytes, int count, long size) {
    if (Layouts.size(header.shape()) > bytes.remaining() / header.type().bytes()) {
      throw new Refusal("truncated: too short for an array of shape " + header.shape());
    }
    if (count == 0) {
      throw new Refusal("there are no samples");
    }
    return new NpyArray(header, bytes.slice().order(header.order()), count, (int) size);
  }

  @Override
  public double[] get(int sample) {
    int start = Objects.checkIndex(sample, count) * size;
    double[] values = new double[size];
    for (int i = 0; i < size; i++) {
      values[i] = header.type().get(data, header.columnMajor() ? transposed(start + i) : start + i);
    }
    return values;
  }

  /** Returns the column-major position of a row-major one. */
  private int transposed(int element) {
    int position = 0;
    int rest = element;
    for (int axis = header.shape().size() - 1; axis >= 0; axis--) {
      int dimension = header.shape().get(axis);
      position = position * dimension + rest % dimension;
      rest /= dimension;
    }
    return position;
  }
}
