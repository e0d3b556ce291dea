package org.hexagondiff.eval;

import static org.hexagondiff.kernel.matvec.Filters.ROWS;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.matvec.Filters;
import org.jspecify.annotations.Nullable;

/**
 * A convolution, or a part of its gradient, as matrix products. A band of the source's lines is
 * staged with its padding, so that each term reads at one offset from every position. The positions
 * between two lines are computed too, and dropped. Weights are packed a block at a time from the
 * layer's own array, so nothing of their size is kept.
 */
final class Correlation {
  /** A band of so many positions, and a block of so many filters, stay in the second cache. */
  private static final int BAND_POSITIONS = 1000;

  private static final int BLOCK_FILTERS = 256;

  /** What a tile of positions reads for so many terms stays in the first. */
  private static final int BLOCK_TERMS = 144;

  private final Scratch scratch;
  private final float @Nullable [] floats;
  private final Numbers weights;
  private final boolean backward;
  private final Walk down;
  private final Walk across;
  private final int groups;

  /** The source's and the target's channels in one group. */
  private final int channels;

  private final int filters;

  /** How far apart the weights of two filters are, and those of two groups. */
  private final int filterStep;

  private final int groupStep;

  /** The lines of a band, and the lengths of a staged line and plane. */
  private final int band;

  private final int width;
  private final int plane;

  /** For each term, where it reads the staged band, and where the first filter's weight is. */
  private final int[] offsets;

  private final int[] entries;

  /** A backward one reads the layer's outputs, and adds to its inputs. */
  Correlation(Layer.Convolution layer, boolean backward, Walk down, Walk across, Scratch scratch) {
    this.scratch = scratch;
    this.backward = backward;
    this.down = down;
    this.across = across;
    floats = layer.numbers().areFloats() ? layer.numbers().floats() : null;
    weights = layer.numbers();
    Window window = layer.window();
    groups = window.groups();
    channels = backward ? window.outputsPerGroup() : window.inputsPerGroup();
    filters = backward ? window.inputsPerGroup() : window.outputsPerGroup();
    filterStep = backward ? window.outputChannels() : 1;
    groupStep = window.outputsPerGroup();
    width = across.steps + across.reach;
    int bands = (down.steps - 1) / Math.max(1, BAND_POSITIONS / width) + 1;
    band = (down.steps - 1) / bands + 1;
    // An odd number of cache lines, so that the planes fall into different sets.
    plane = ((band + down.reach) * width + 7) / 16 * 16 + 8;
    offsets = new int[channels * down.taps.length * across.taps.length];
    entries = new int[offsets.length];
    int channelStep = backward ? 1 : window.outputChannels();
    int tapStep = window.inputsPerGroup() * window.outputChannels();
    for (int c = 0, term = 0; c < channels; c++) {
      for (int i = 0; i < down.taps.length; i++) {
        for (int j = 0; j < across.taps.length; j++, term++) {
          int phase =
              (c * down.starts.length + down.phases[i]) * across.starts.length + across.phases[j];
          offsets[term] = phase * plane + down.shifts[i] * width + across.shifts[j];
          int tap = down.taps[i] * window.columns().taps() + across.taps[j];
          entries[term] = tap * tapStep + c * channelStep;
        }
      }
    }
  }

  /**
   * Computes the target's channels from the source's.
   *
   * @param sizes whether to take each weight's size in its place
   * @param run the float32 run to follow, or null for doubles
   */
  void apply(
      double[] source,
      double @Nullable [] bias,
      boolean sizes,
      @Nullable Float32Run run,
      double[] target) {
    int staged = Math.multiplyExact(channels * down.starts.length * across.starts.length, plane);
    int rows = filters == 1 ? 1 : tiles(filters) * ROWS;
    scratch.staged.reserve(staged + Filters.POSITIONS, run != null);
    scratch.sums.reserve(rows * Filters.padded(band * width), run != null);
    scratch.panel.reserve(
        tiles(Math.min(filters, BLOCK_FILTERS)) * Filters.tile(BLOCK_TERMS), run != null);
    boolean biasLast = run != null && !run.addsBiasFirst();
    int start = run == null ? 0 : run.firstTerm(offsets.length);
    for (int group = 0; group < groups; group++) {
      for (int line = 0; line < down.steps; line += band) {
        int lines = Math.min(band, down.steps - line);
        int positions = (lines - 1) * width + across.steps;
        int stride = Filters.padded(positions);
        stage(source, group, line, lines);
        for (int f = 0; f < filters; f++) {
          double first = bias == null || biasLast ? 0 : bias[group * filters + f];
          if (run == null) {
            Arrays.fill(scratch.sums.doubles, f * stride, (f + 1) * stride, first);
          } else {
            Arrays.fill(scratch.sums.floats, f * stride, (f + 1) * stride, (float) first);
          }
        }
        if (run != null) {
          scratch.staged.narrow(staged);
        }
        multiply(group, start, offsets.length, positions, sizes, run != null);
        multiply(group, 0, start, positions, sizes, run != null);
        for (int f = 0; bias != null && biasLast && f < filters; f++) {
          add((float) bias[group * filters + f], scratch.sums.floats, f * stride, (f + 1) * stride);
        }
        if (run != null) {
          scratch.sums.widen(filters * stride);
        }
        for (int f = 0; f < filters; f++) {
          deliver(f * stride, target, group * filters + f, line, lines);
        }
      }
    }
  }

  private static int tiles(int filters) {
    return (filters + ROWS - 1) / ROWS;
  }

  private static void add(float bias, float[] sums, int from, int to) {
    for (int i = from; i < to; i++) {
      sums[i] += bias;
    }
  }

  private void stage(double[] source, int group, int line, int lines) {
    int to = 0;
    for (int channel = group * channels; channel < (group + 1) * channels; channel++) {
      for (int top : down.starts) {
        for (int left : across.starts) {
          stagePlane(source, channel, top + line * down.stride, left, lines + down.reach, to);
          to += plane;
        }
      }
    }
  }

  private void stagePlane(double[] source, int channel, int top, int left, int lines, int start) {
    double[] staged = scratch.staged.doubles;
    int stride = across.stride;
    int length = across.sourceLength;
    // The columns from here to there lie in the source.
    int here = Math.min(width, Math.max(0, -Math.floorDiv(left, stride)));
    int there = Math.max(here, Math.min(width, Math.floorDiv(length - 1 - left, stride) + 1));
    for (int y = 0, to = start; y < lines; y++, to += width) {
      long row = top + (long) y * down.stride;
      if (row < 0 || row >= down.sourceLength || here == there) {
        Arrays.fill(staged, to, to + width, 0);
        continue;
      }
      int from = (channel * down.sourceLength + (int) row) * length + left;
      for (int x = 0; x < here; x++) {
        staged[to + x] = 0;
      }
      if (stride == 1) {
        System.arraycopy(source, from + here, staged, to + here, there - here);
      } else {
        for (int x = here, at = from + here * stride; x < there; x++, at += stride) {
          staged[to + x] = source[at];
        }
      }
      for (int x = there; x < width; x++) {
        staged[to + x] = 0;
      }
    }
  }

  /** Adds a range of terms to the sums of all filters. */
  private void multiply(
      int group, int start, int end, int positions, boolean sizes, boolean float32) {
    Scratch.Area panel = scratch.panel;
    for (int first = 0; first < filters; first += BLOCK_FILTERS) {
      int rows = Math.min(BLOCK_FILTERS, filters - first);
      int at = first * Filters.padded(positions);
      for (int from = start; from < end; from += BLOCK_TERMS) {
        int terms = Math.min(BLOCK_TERMS, end - from);
        int packed = tiles(rows) * Filters.tile(terms);
        pack(group * groupStep + first * filterStep, rows, from, terms);
        if (sizes) {
          Elementwise.takeSizes(panel.doubles, packed);
        }
        if (float32) {
          panel.narrow(packed);
          Kernels.filters()
              .apply(
                  panel.floats,
                  rows,
                  terms,
                  scratch.staged.floats,
                  offsets,
                  from,
                  scratch.sums.floats,
                  at,
                  positions);
        } else {
          Kernels.filters()
              .apply(
                  panel.doubles,
                  rows,
                  terms,
                  scratch.staged.doubles,
                  offsets,
                  from,
                  scratch.sums.doubles,
                  at,
                  positions);
        }
      }
    }
  }

  /** Reads the weights in the order in which they are stored, since they come from memory. */
  private void pack(int base, int rows, int from, int terms) {
    int tile = Filters.tile(terms);
    if (backward) {
      for (int r = 0; r < rows; r++) {
        packFilter(base + r * filterStep, from, terms, r / ROWS * tile + r % ROWS);
      }
    } else {
      for (int k = 0; k < terms; k++) {
        packTerm(base + entries[from + k], rows, k * ROWS, tile);
      }
    }
  }

  private void packFilter(int base, int from, int terms, int to) {
    double[] panel = scratch.panel.doubles;
    for (int k = 0; k < terms; k++) {
      panel[to + k * ROWS] = weight(base + entries[from + k]);
    }
  }

  private void packTerm(int base, int rows, int start, int tile) {
    double[] panel = scratch.panel.doubles;
    int r = 0;
    int to = start;
    for (; r + ROWS <= rows; r += ROWS, to += tile) {
      panel[to] = weight(base + r);
      panel[to + 1] = weight(base + r + 1);
      panel[to + 2] = weight(base + r + 2);
      panel[to + 3] = weight(base + r + 3);
    }
    for (; r < rows; r++, to++) {
      panel[to] = weight(base + r);
    }
  }

  private double weight(int index) {
    return floats != null ? floats[index] : weights.at(index);
  }

  /** Moves one filter's sums to their channel of the target. */
  private void deliver(int start, double[] target, int channel, int line, int lines) {
    double[] sums = scratch.sums.doubles;
    for (int y = 0, from = start; y < lines; y++, from += width) {
      int row = channel * down.targetLength + down.first + (line + y) * down.spacing;
      int to = row * across.targetLength + across.first;
      if (backward) {
        for (int x = 0; x < across.steps; x++, to += across.spacing) {
          target[to] += sums[from + x];
        }
      } else {
        System.arraycopy(sums, from, target, to, across.steps);
      }
    }
  }
}
