package org.hexagondiff.eval;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Window;

/**
 * One axis of a {@link Correlation}. At its step {@code m}, tap {@code i} reads the source at
 * {@code starts[phases[i]] + (m + shifts[i]) * stride}, and the sum goes to {@code first + m *
 * spacing} in the target. So once each phase is copied out of the source, every tap reads
 * consecutive numbers.
 */
final class Walk {
  final int sourceLength;
  final int stride;
  final int targetLength;
  final int first;
  final int spacing;
  final int steps;

  /** The window's taps that it takes. */
  final int[] taps;

  final int[] phases;
  final int[] shifts;
  final int[] starts;

  /** The largest shift. */
  final int reach;

  /** Tap {@code i} reads {@code origins[i]} at the first step. */
  private Walk(
      int sourceLength,
      int stride,
      int targetLength,
      int first,
      int spacing,
      int[] taps,
      int[] origins) {
    this.sourceLength = sourceLength;
    this.stride = stride;
    this.targetLength = targetLength;
    this.first = first;
    this.spacing = spacing;
    this.taps = taps;
    steps = (targetLength - first - 1) / spacing + 1;
    phases = new int[taps.length];
    shifts = new int[taps.length];
    int[] found = new int[taps.length];
    int count = 0;
    int most = 0;
    boolean rising = origins[0] <= origins[taps.length - 1];
    for (int n = 0; n < taps.length; n++) {
      int i = rising ? n : taps.length - 1 - n;
      // A tap far beyond a phase's start gets its own, or the copy would be mostly gaps.
      int phase = count - 1;
      while (phase >= 0 && !joins((long) origins[i] - found[phase])) {
        phase--;
      }
      if (phase < 0) {
        phase = count++;
        found[phase] = origins[i];
      }
      phases[i] = phase;
      shifts[i] = (origins[i] - found[phase]) / stride;
      most = Math.max(most, shifts[i]);
    }
    starts = Arrays.copyOf(found, count);
    reach = most;
  }

  private boolean joins(long distance) {
    return distance % stride == 0 && distance / stride < steps;
  }

  /** From a convolution's input to its output. */
  static Walk forward(Window.Axis axis) {
    int[] taps = new int[axis.taps()];
    int[] origins = new int[taps.length];
    for (int i = 0; i < taps.length; i++) {
      taps[i] = i;
      origins[i] = axis.source(0, i);
    }
    return new Walk(axis.input(), axis.stride(), axis.output(), 0, 1, taps, origins);
  }

  /** From its output back to its input. Inputs a stride apart are read by the same taps. */
  static List<Walk> backward(Window.Axis axis) {
    List<Walk> walks = new ArrayList<>();
    int[] taps = new int[axis.taps()];
    int[] origins = new int[taps.length];
    for (int first = 0; first < Math.min(axis.stride(), axis.input()); first++) {
      int count = 0;
      for (int i = 0; i < taps.length; i++) {
        int distance = first - axis.source(0, i);
        if (distance % axis.stride() == 0) {
          taps[count] = i;
          origins[count++] = distance / axis.stride();
        }
      }
      if (count > 0) {
        walks.add(
            new Walk(
                axis.output(),
                1,
                axis.input(),
                first,
                axis.stride(),
                Arrays.copyOf(taps, count),
                origins));
      }
    }
    return walks;
  }
}
