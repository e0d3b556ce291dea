package org.hexagondiff.graph;

/**
 * The geometry of a two-dimensional convolution over tensors in channel, row, column order. Taps
 * that fall outside the input read zero.
 */
public record Window(int inputChannels, int outputChannels, int groups, Axis rows, Axis columns) {

  /** One spatial axis; {@code padding} is the number of zeros before the first element. */
  public record Axis(int input, int output, int taps, int stride, int dilation, int padding) {
    /** An axis on which each output reads the input in its own place. */
    public static Axis pointwise(int length) {
      return new Axis(length, length, 1, 1, 1, 0);
    }

    /** The input coordinate that a tap reads, which may lie outside the input. */
    public int source(int outputAt, int tap) {
      return outputAt * stride + tap * dilation - padding;
    }

    int[] numbers() {
      return new int[] {input, output, taps, stride, dilation, padding};
    }
  }

  /** The {@link #source} of a tap that reads the padding. */
  public static final int OUTSIDE = -1;

  /** The input position that a tap reads for an output position. */
  public int source(int position, int tap) {
    int row = rows.source(position / columns.output(), tap / columns.taps());
    int column = columns.source(position % columns.output(), tap % columns.taps());
    boolean inside = row >= 0 && row < rows.input() && column >= 0 && column < columns.input();
    return inside ? row * columns.input() + column : OUTSIDE;
  }

  public int inputPositions() {
    return rows.input() * columns.input();
  }

  public int outputPositions() {
    return rows.output() * columns.output();
  }

  public int taps() {
    return rows.taps() * columns.taps();
  }

  public int inputsPerGroup() {
    return inputChannels / groups;
  }

  /** The weights of one output channel. */
  public int filterSize() {
    return taps() * inputsPerGroup();
  }

  public int outputsPerGroup() {
    return outputChannels / groups;
  }
}
