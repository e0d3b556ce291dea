package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.graph.Window;

/**
 * Along one axis of a convolution, which of some outputs read each input, as runs of neighbours.
 */
final class Readers {
  /** A run is its first output, one past its last, and the tap with which the first reads. */
  static final int RUN = 3;

  /** The inputs that may be read, both ends included. */
  int first;

  int last;

  /** Per input from {@link #first} on, where its runs start. */
  int[] starts = new int[0];

  int[] runs = new int[0];

  /**
   * Lists the readers among the outputs from {@code low} to {@code high}, counted from {@code low}.
   *
   * @param join whether neighbours share a run, in which the tap falls by the stride
   */
  void list(Window.Axis axis, int low, int high, boolean join) {
    first = Math.max(0, axis.source(low, 0));
    last = Math.min(axis.input() - 1, axis.source(high, axis.taps() - 1));
    if (starts.length <= axis.input()) {
      starts = new int[axis.input() + 1];
    }
    int end = 0;
    for (int input = first; input <= last; input++) {
      int start = end;
      if (runs.length < end + RUN * axis.taps()) {
        runs = Arrays.copyOf(runs, 2 * (end + RUN * axis.taps()));
      }
      for (int tap = axis.taps() - 1; tap >= 0; tap--) {
        int distance = input - axis.source(low, tap);
        int output = distance / axis.stride();
        if (distance < 0 || output * axis.stride() != distance || output > high - low) {
          continue;
        }
        if (join && end > start) {
          runs[end - 2]++;
        } else {
          runs[end++] = output;
          runs[end++] = output + 1;
          runs[end++] = tap;
        }
      }
      starts[input - first + 1] = end;
    }
  }
}
