package org.hexagondiff.cli.samples;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.InvalidInputException;

/** Samples along the first axis of a NumPy array, or one sample. The file is mapped, not copied. */
record NpySamples(NpyHeader header, ByteBuffer data, int count, int inputs) implements Samples {
  static NpySamples read(Path file, List<Integer> inputShape) throws IOException {
    ByteBuffer bytes;
    try (FileChannel channel = FileChannel.open(file)) {
      if (channel.size() > Integer.MAX_VALUE) {
        throw new InvalidInputException("larger than the limit of 2 GB for .npy");
      }
      bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
    }
    NpyHeader header = NpyHeader.read(bytes);
    List<Integer> shape = header.shape();
    long inputs = Shapes.size(inputShape);
    boolean single = shape.isEmpty() || Shapes.size(shape) == inputs;
    List<Integer> sampleShape = single ? shape : shape.subList(1, shape.size());
    String shapes = "the array has shape " + shape + ", but the model's input is " + inputShape;
    if (Shapes.size(sampleShape) != inputs) {
      throw new InvalidInputException(shapes);
    }
    if (Shapes.conflict(sampleShape, inputShape)) {
      throw new InvalidInputException(shapes + "; transpose it to the model's layout");
    }
    if (Shapes.size(shape) > bytes.remaining() / header.type().bytes()) {
      throw new InvalidInputException("truncated: too short for an array of shape " + shape);
    }
    return new NpySamples(
        header, bytes.slice().order(header.order()), single ? 1 : shape.get(0), (int) inputs);
  }

  @Override
  public double[] get(int sample) {
    double[] values = new double[inputs];
    for (int i = 0; i < inputs; i++) {
      int element = sample * inputs + i;
      values[i] = header.type().get(data, header.columnMajor() ? transposed(element) : element);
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
