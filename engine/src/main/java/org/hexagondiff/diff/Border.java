package org.hexagondiff.diff;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.jspecify.annotations.Nullable;

/**
 * A convolution whose input has a border of zeros, with that border as its own padding.
 *
 * @param inside the input's neurons within the border
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Border(Window window, int[] inside) {
  /** Null if the input has none. */
  static @Nullable Border of(Window window, Layer input) {
    if (!(input instanceof Layer.Sparse rows)) {
      return null;
    }
    int width = window.columns().input();
    int height = window.rows().input();
    int top = height;
    int bottom = -1;
    int left = width;
    int right = -1;
    for (int j = 0; j < rows.size(); j++) {
      if (rows.starts()[j] < rows.starts()[j + 1] || rows.bias()[j] != 0) {
        top = Math.min(top, j / width % height);
        bottom = Math.max(bottom, j / width % height);
        left = Math.min(left, j % width);
        right = Math.max(right, j % width);
      }
    }
    Window.Axis down = narrowed(window.rows(), top, bottom);
    Window.Axis across = narrowed(window.columns(), left, right);
    int positions = down.input() * across.input();
    if (bottom < 0 || positions == window.inputPositions()) {
      return null;
    }
    int corner = top * width + left;
    int[] inside = new int[window.inputChannels() * positions];
    Arrays.setAll(
        inside,
        j ->
            corner
                + (j / positions * height + j % positions / across.input()) * width
                + j % across.input());
    return new Border(
        new Window(window.inputChannels(), window.outputChannels(), window.groups(), down, across),
        inside);
  }

  private static Window.Axis narrowed(Window.Axis a, int first, int last) {
    return new Window.Axis(
        last - first + 1, a.output(), a.taps(), a.stride(), a.dilation(), a.padding() + first);
  }
}
