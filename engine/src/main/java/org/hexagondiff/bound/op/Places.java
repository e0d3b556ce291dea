package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;

/** Where in the image each neuron looks, so that the rows of a block share a receptive field. */
final class Places {
  /** About the side of the square that a block's unstable neurons fill. */
  private static final int BAND = 4;

  private Places() {}

  static int[] of(Layer layer, int[][] earlier) {
    Field field = layer.field();
    return switch (field.shape) {
      case NOTHING, EVERYTHING -> new int[layer.size()];
      case OWN_PLACE, GROUP -> earlier[layer.inputs()[0]];
      case LISTED -> field.firstRead(earlier[layer.inputs()[0]]);
      case WINDOW -> inBands(field.window());
      case ROW_AND_COLUMN -> ofProduct((Layer.Product) layer, earlier);
    };
  }

  /** Places wind through the image in bands, so that any run of them has a compact field. */
  private static int[] inBands(Window window) {
    int positions = window.outputPositions();
    int[] places = new int[positions * window.outputChannels()];
    int width = window.columns().output();
    int height = width > 2 * BAND ? BAND : 1;
    for (int position = 0; position < positions; position++) {
      int row = position / width;
      int band = row / height;
      int along = band % 2 == 0 ? position % width : width - 1 - position % width;
      places[position] = (band * width + along) * height + row % height;
    }
    for (int first = positions; first < places.length; first += positions) {
      System.arraycopy(places, 0, places, first, positions);
    }
    return places;
  }

  private static int[] ofProduct(Layer.Product layer, int[][] earlier) {
    int[] left = earlier[layer.left()];
    int[] right = earlier[layer.right()];
    int[] places = new int[layer.size()];
    Arrays.setAll(places, j -> Math.max(left[layer.firstLeft(j)], right[layer.firstRight(j)]));
    return places;
  }
}
