package org.hexagondiff.graph;

import org.jspecify.annotations.Nullable;

/**
 * The entries of a convolution's filter that read the input at one output position: tap by tap,
 * with a group's channels innermost. Positions that meet the padding alike share one list, so most
 * moves only shift it. For one thread; it allocates only to grow.
 */
public final class Patch {
  /** For each entry, the neuron that it reads, counted from the {@link #origin} of its group. */
  public int[] offsets = {};

  /** For each entry, its place in the filter. Times the output channels, that finds its weights. */
  public int[] entries = {};

  public int count;

  private @Nullable Window listed;
  private long listedRows;
  private long listedColumns;
  private int corner;
  private int groupSize;

  @SuppressWarnings("ReferenceEquality") // An equal window is only listed again.
  public void moveTo(Window window, int position) {
    Window.Axis rows = window.rows();
    Window.Axis columns = window.columns();
    int row = position / columns.output();
    int column = position - row * columns.output();
    corner = rows.source(row, 0) * columns.input() + columns.source(column, 0);
    long rowTaps = inside(rows, row);
    long columnTaps = inside(columns, column);
    if (window != listed || rowTaps != listedRows || columnTaps != listedColumns) {
      listed = window;
      listedRows = rowTaps;
      listedColumns = columnTaps;
      list(window);
    }
  }

  /** Where a group's offsets count from. It may lie outside the input. */
  public int origin(int group) {
    return group * groupSize + corner;
  }

  /** The taps that read the input are a run: its start in the high half, and its end in the low. */
  private static long inside(Window.Axis axis, int outputAt) {
    int from = 0;
    int to = axis.taps();
    while (from < to && axis.source(outputAt, from) < 0) {
      from++;
    }
    while (from < to && axis.source(outputAt, to - 1) >= axis.input()) {
      to--;
    }
    return (long) from << Integer.SIZE | to;
  }

  private void list(Window window) {
    int channels = window.inputsPerGroup();
    int positions = window.inputPositions();
    Window.Axis columns = window.columns();
    groupSize = channels * positions;
    if (offsets.length < window.filterSize()) {
      offsets = new int[window.filterSize()];
      entries = new int[offsets.length];
    }
    count = 0;
    for (int i = (int) (listedRows >> Integer.SIZE); i < (int) listedRows; i++) {
      for (int j = (int) (listedColumns >> Integer.SIZE); j < (int) listedColumns; j++) {
        int offset = i * window.rows().dilation() * columns.input() + j * columns.dilation();
        int entry = (i * columns.taps() + j) * channels;
        for (int c = 0; c < channels; c++) {
          offsets[count + c] = offset + c * positions;
          entries[count + c] = entry + c;
        }
        count += channels;
      }
    }
  }
}
