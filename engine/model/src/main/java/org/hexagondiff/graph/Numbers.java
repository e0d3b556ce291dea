package org.hexagondiff.graph;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a tensor or layer. Many that a file stores as floats stay floats, and at first
 * even stay in the file's bytes. Very many of 8 bits stay {@link Codes}. Nobody writes to its
 * arrays.
 */
public final class Numbers {
  /** Fewer than this are not worth keeping as floats. */
  public static final int MANY = 1 << 16;

  /** Codes are slower to read, so there must be this many. */
  public static final int MANY_CODES = 1 << 17;

  /** So many rows are transposed together, which fills a cache line of the result. */
  private static final int BAND = 16;

  private static final int CHUNK = 1 << 12;
  private static final int HASHED = 64;

  private final int length;
  private final double @Nullable [] wide;
  private @Nullable FloatBuffer narrow;
  private final @Nullable Codes codes;
  private volatile double @Nullable [] widened;

  /** Measured at first need. */
  private volatile double largest = -1;

  private Numbers(
      int length, double @Nullable [] wide, @Nullable FloatBuffer narrow, @Nullable Codes codes) {
    this.length = length;
    this.wide = wide;
    this.narrow = narrow;
    this.codes = codes;
  }

  public static Numbers of(double[] values) {
    return new Numbers(values.length, values, null, null);
  }

  /** All of a buffer, which is not copied. */
  public static Numbers of(FloatBuffer values) {
    return new Numbers(values.limit(), null, values, null);
  }

  /** The bytes that remain in a buffer, as integers. */
  public static Numbers ofBytes(MemoryBudget budget, ByteBuffer stored, boolean signed) {
    budget.spend(stored.remaining());
    byte[] bytes = new byte[stored.remaining()];
    stored.get(stored.position(), bytes);
    for (int i = 0; !signed && i < bytes.length; i++) {
      bytes[i] ^= Byte.MIN_VALUE;
    }
    return of(new Codes(bytes, new double[] {1}, new double[] {signed ? 0 : Byte.MIN_VALUE}, 1));
  }

  private static Numbers of(Codes codes) {
    return new Numbers(codes.bytes().length, null, null, codes);
  }

  /**
   * What these integers stand for, as codes. Null unless they are {@link #ofBytes}, and the steps
   * and zeros, of which there is one or one for each, are those of channels with this run.
   */
  public @Nullable Numbers dequantised(Numbers steps, Numbers zeros, int channels, int run) {
    if (codes == null || codes.steps().length > 1 || codes.steps()[0] != 1) {
      return null;
    }
    double[] ownSteps = steps.byChannel(channels, run);
    double[] ownZeros = zeros.byChannel(channels, run);
    if (ownSteps == null || ownZeros == null) {
      return null;
    }
    for (int c = 0; c < channels; c++) {
      ownZeros[c] += codes.zeros()[0];
    }
    return of(new Codes(codes.bytes(), ownSteps, ownZeros, run));
  }

  private double @Nullable [] byChannel(int channels, int run) {
    double[] values = new double[channels];
    Arrays.setAll(values, c -> at(length == 1 ? 0 : c * run));
    for (int i = 0; i < length; i++) {
      if (at(i) != values[i / run % channels]) {
        return null;
      }
    }
    return values;
  }

  public int length() {
    return length;
  }

  /** The memory that they take as they are kept. */
  public long bytes() {
    return (long) length * (codes != null ? Byte.BYTES : areFloats() ? Float.BYTES : Double.BYTES);
  }

  public boolean areFloats() {
    return wide == null && codes == null;
  }

  /** Whether {@link #doubles} would take more memory. */
  public boolean areCompact() {
    return wide == null;
  }

  public double at(int index) {
    return wide != null ? wide[index] : codes != null ? codes.at(index) : buffer().get(index);
  }

  /** All of them as doubles. Compact ones are widened once, and that copy is kept. */
  public double[] doubles() {
    if (wide != null) {
      return wide;
    }
    double[] known = widened;
    return known != null ? known : widen();
  }

  private synchronized double[] widen() {
    double[] values = widened;
    if (values == null) {
      values = new double[length];
      for (int i = 0; i < length; i++) {
        values[i] = at(i);
      }
      widened = values;
    }
    return values;
  }

  /** The array of a layer's numbers, if they {@link #areFloats}. */
  public float[] floats() {
    return buffer().array();
  }

  /** Copies them out of the file's bytes, so that a layer does not keep those alive. */
  void detach() {
    if (narrow != null && !narrow.hasArray()) {
      float[] own = new float[length];
      narrow.get(0, own);
      narrow = FloatBuffer.wrap(own);
    }
  }

  private FloatBuffer buffer() {
    return Objects.requireNonNull(narrow);
  }

  /** The largest of their sizes; NaN if one is. */
  public double largest() {
    if (wide != null) {
      double most = 0;
      for (double value : wide) {
        most = Math.max(most, Math.abs(value));
      }
      return most;
    }
    if (largest < 0 && codes != null) {
      double most = 0;
      for (int i = 0; i < length; i++) {
        most = Math.max(most, Math.abs(codes.at(i)));
      }
      largest = most;
    }
    if (largest < 0) {
      float[] chunk = new float[CHUNK];
      int most = 0;
      for (int from = 0; from < length; from += Math.min(CHUNK, length - from)) {
        buffer().get(from, chunk, 0, Math.min(CHUNK, length - from));
        most = Math.max(most, largestBits(chunk));
      }
      largest = Float.intBitsToFloat(most);
    }
    return largest;
  }

  /** Sizes are ordered as their bits are, with NaN last. */
  private static int largestBits(float[] values) {
    int most = 0;
    for (float value : values) {
      most = Math.max(most, Float.floatToRawIntBits(value) & Integer.MAX_VALUE);
    }
    return most;
  }

  /**
   * Those of shape [outer, middle, inner] in the order [inner, middle, outer], if still compact.
   */
  public @Nullable Numbers reversed(MemoryBudget budget, int outer, int middle, int inner) {
    if (!areFloats()) {
      Codes moved = codes == null ? null : codes.reversed(budget, outer, middle, inner);
      return moved == null ? null : of(moved);
    }
    int row = middle * inner;
    float[] moved = budget.floats(length);
    float[] band = new float[Math.min(BAND, outer) * row];
    for (int first = 0; first < outer; first += BAND) {
      int rows = Math.min(BAND, outer - first);
      buffer().get(first * row, band, 0, rows * row);
      for (int k = 0; k < row; k++) {
        column(band, k, row, rows, moved, (k % inner * middle + k / inner) * outer + first);
      }
    }
    Numbers reversed = of(FloatBuffer.wrap(moved));
    reversed.largest = largest;
    return reversed;
  }

  private static void column(float[] from, int at, int step, int count, float[] to, int start) {
    for (int i = 0; i < count; i++) {
      to[start + i] = from[at + i * step];
    }
  }

  /** A matrix of so many rows, with row {@code i} of this one at {@code places[i]}, else zeros. */
  Numbers spreadRows(MemoryBudget budget, int width, int[] places, int rows) {
    long size = (long) rows * width;
    Numbers spread =
        areFloats() ? of(FloatBuffer.wrap(budget.floats(size))) : of(budget.doubles(size));
    Object from = areFloats() ? floats() : doubles();
    Object to = areFloats() ? spread.floats() : spread.doubles();
    for (int i = 0; i < places.length; i++) {
      if (places[i] >= 0) {
        System.arraycopy(from, i * width, to, places[i] * width, width);
      }
    }
    return spread;
  }

  /** Equal numbers are equal bit for bit as doubles, however they are kept. */
  @Override
  public boolean equals(Object other) {
    if (!(other instanceof Numbers that) || length != that.length) {
      return false;
    }
    if (wide != null && that.wide != null) {
      return Arrays.equals(wide, that.wide);
    }
    if (areFloats() && that.areFloats() && buffer().hasArray() && that.buffer().hasArray()) {
      return Arrays.equals(floats(), that.floats());
    }
    for (int i = 0; i < length; i++) {
      if (Double.compare(at(i), that.at(i)) != 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    int hash = length;
    for (int i = 0; i < length; i += 1 + length / HASHED) {
      hash = 31 * hash + Double.hashCode(at(i));
    }
    return hash;
  }
}
