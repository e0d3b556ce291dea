package org.hexagondiff.bound.forward;

import java.util.Arrays;
import org.hexagondiff.graph.Window;

/**
 * A tensor's neurons in groups that depend on nearly the same symbols, such as the channels at one
 * position of an image. Any grouping is sound.
 */
final class Cells {
  final int count;

  /** Each neuron's cell. */
  final int[] of;

  /** The neurons, cell by cell, and where each cell starts among them. */
  final int[] members;

  final int[] starts;

  Cells(int[] of) {
    this.of = of;
    int highest = 0;
    for (int cell : of) {
      highest = Math.max(highest, cell);
    }
    count = highest + 1;
    starts = new int[count + 1];
    for (int cell : of) {
      starts[cell + 1]++;
    }
    for (int cell = 0; cell < count; cell++) {
      starts[cell + 1] += starts[cell];
    }
    int[] next = starts.clone();
    members = new int[of.length];
    for (int neuron = 0; neuron < of.length; neuron++) {
      members[next[of[neuron]]++] = neuron;
    }
  }

  /** Cells of so many neighbours. */
  static Cells chunks(int size, int length) {
    int[] of = new int[size];
    for (int neuron = 0; neuron < size; neuron++) {
      of[neuron] = neuron / length;
    }
    return new Cells(of);
  }

  /** One cell for each position and group of a convolution's outputs. */
  static Cells outputs(Window window, int groups) {
    return image(
        window.outputChannels(), groups, window.rows().output(), window.columns().output());
  }

  static Cells inputs(Window window) {
    return image(window.inputChannels(), 1, window.rows().input(), window.columns().input());
  }

  /** Positions follow a Z-curve, so that the symbols of one batch lie close together. */
  private static Cells image(int channels, int groups, int rows, int columns) {
    int positions = rows * columns;
    int[] rank = new int[positions];
    curve(rank, columns, 0, rows, 0, columns, 0);
    int[] of = Arrays.copyOf(rank, channels * positions);
    for (int channel = 0; channel < channels; channel++) {
      int group = channel / (channels / groups);
      for (int position = 0; position < positions; position++) {
        of[channel * positions + position] = rank[position] * groups + group;
      }
    }
    return new Cells(of);
  }

  /** Numbers a rectangle's positions from {@code first} on, by halving its longer side. */
  private static void curve(
      int[] rank, int width, int top, int rows, int left, int columns, int first) {
    if (rows * columns == 1) {
      rank[top * width + left] = first;
    } else if (rows >= columns) {
      int half = rows / 2;
      curve(rank, width, top, half, left, columns, first);
      curve(rank, width, top + half, rows - half, left, columns, first + half * columns);
    } else {
      int half = columns / 2;
      curve(rank, width, top, rows, left, half, first);
      curve(rank, width, top, rows, left + half, columns - half, first + half * rows);
    }
  }
}
