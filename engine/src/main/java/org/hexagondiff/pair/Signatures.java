package org.hexagondiff.pair;

/**
 * What the channels of one non-linear layer receive on the sample inputs, with shift and positive
 * scale taken out. Two channels with close signatures move together.
 */
final class Signatures {
  static final int MOST_SAMPLES = 64;

  /** The distance from which two channels count as unrelated. */
  static final double UNRELATED = 0.3;

  /** The values of a feature map that are recorded, over all samples. */
  private static final int VALUES = 3 * MOST_SAMPLES;

  /** Small enough that a shifted channel is still related, though an unshifted one is nearer. */
  private static final double SHIFT_WEIGHT = 0.025;

  /** A spread below this share of a channel's size may be rounding alone. */
  private static final double LEAST_SPREAD = 1e-12;

  private static final int BLOCK = 16;

  private final Channels channels;
  private final int samples;
  private final int spots;
  private final int width;

  /** A row a channel; once finished it has mean 0 at each spot, and length 1. */
  private final double[] rows;

  /** The angle {@code atan(mean / deviation)} of each channel, or NaN if it is constant. */
  private final double[] shifts;

  Signatures(Channels channels, int samples) {
    this.samples = samples;
    this.channels = channels;
    spots = Math.min(VALUES / samples, channels.positions());
    width = spots * samples;
    rows = new double[channels.count() * width];
    shifts = new double[channels.count()];
  }

  int count() {
    return shifts.length;
  }

  void record(int sample, double[] values) {
    for (int spot = 0; spot < spots; spot++) {
      int position = (int) ((2L * spot + 1) * channels.positions() / (2L * spots));
      for (int c = 0; c < shifts.length; c++) {
        rows[c * width + spot * samples + sample] = values[channels.neuron(c, position)];
      }
    }
  }

  /** Normalises the rows, once every sample is recorded. */
  void finish() {
    for (int c = 0; c < shifts.length; c++) {
      double mean = 0;
      for (int spot = 0; spot < spots; spot++) {
        mean += centre(c * width + spot * samples) / spots;
      }
      double deviation = normalise(c * width) / Math.sqrt(width);
      boolean varies = Double.isFinite(deviation) && deviation > LEAST_SPREAD * Math.abs(mean);
      shifts[c] = varies ? Math.atan(mean / deviation) : Double.NaN;
    }
  }

  private double centre(int from) {
    double mean = 0;
    for (int k = from; k < from + samples; k++) {
      mean += rows[k] / samples;
    }
    for (int k = from; k < from + samples; k++) {
      rows[k] -= mean;
    }
    return mean;
  }

  private double normalise(int from) {
    double squares = 0;
    for (int k = from; k < from + width; k++) {
      squares += rows[k] * rows[k];
    }
    double length = Math.sqrt(squares);
    for (int k = from; k < from + width; k++) {
      rows[k] /= length;
    }
    return length;
  }

  /** Whether the samples say nothing about a channel, because it was constant or overflowed. */
  boolean isSilent(int channel) {
    return Double.isNaN(shifts[channel]);
  }

  /** One coordinate of a signature, by which near signatures sort near each other. */
  double coordinate(int channel, int sample) {
    return rows[channel * width + sample];
  }

  /**
   * One minus the correlation of two channels, plus a term for their shift. It returns {@code
   * limit} for anything beyond that, and if either is silent.
   */
  double distance(int channel, Signatures other, int otherChannel, double limit) {
    double shift = shifts[channel] - other.shifts[otherChannel];
    double distance = SHIFT_WEIGHT * shift * shift;
    int mine = channel * width;
    int theirs = otherChannel * width;
    for (int block = 0; block < width && distance < limit; block += BLOCK) {
      double squares = 0;
      for (int k = block; k < Math.min(width, block + BLOCK); k++) {
        double gap = rows[mine + k] - other.rows[theirs + k];
        squares += gap * gap;
      }
      distance += squares / 2;
    }
    return distance < limit ? distance : limit;
  }
}
