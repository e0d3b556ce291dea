package org.hexagondiff.bound.forward;

import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;

/** Each tensor's terms, and how the share of the image that one neuron sees has grown by then. */
final class ReceptiveFields {
  final double[] terms;

  /** The first tensor whose forms would lose what the networks have in common. */
  int end;

  private final Layout layout;

  /** By axis, the growth so far, and the share of one position. */
  private final double[][] reach;

  private final double[][] grain;

  /** The matrix products on the way to each tensor. */
  private final int[] depth;

  ReceptiveFields(Layout layout) {
    this.layout = layout;
    end = layout.sizes.length;
    terms = new double[end];
    reach = new double[2][end];
    grain = new double[2][end];
    depth = new int[end];
    for (int tensor = 0; tensor < terms.length; tensor++) {
      Layer layer = layout.pair.layer(tensor);
      for (int input : layer.inputs()) {
        depth[tensor] = Math.max(depth[tensor], depth[input]);
        for (int axis = 0; axis < 2; axis++) {
          reach[axis][tensor] = Math.max(reach[axis][tensor], reach[axis][input]);
          grain[axis][tensor] = Math.max(grain[axis][tensor], grain[axis][input]);
        }
      }
      if (layout.sizes[tensor] > 0) {
        terms[tensor] = (double) layer.terms();
        depth[tensor] += layer instanceof Layer.Affine affine && affine.mixes() ? 1 : 0;
        Field field = layer.field();
        for (int axis = 0; axis < 2; axis++) {
          grow(tensor, field, axis);
        }
        boolean twinProduct =
            field.shape == Field.Shape.ROW_AND_COLUMN && layout.twin(tensor) != null;
        end = twinProduct || field.shape == Field.Shape.GROUP ? Math.min(end, tensor) : end;
      }
    }
  }

  /** The share of an earlier tensor that one neuron of a later one depends on. */
  double seen(int earlier, int later) {
    double share = 1;
    for (int axis = 0; axis < 2; axis++) {
      double grown = Math.max(0, reach[axis][later] - reach[axis][earlier]);
      share *= Math.min(1, grown + (earlier == 0 ? grain[axis][later] : grain[axis][earlier]));
    }
    return share;
  }

  /** What a row from one neuron of a later tensor spends on an earlier one. */
  double rowCost(int earlier, int later) {
    return terms[earlier]
        * (depth[earlier] < depth[later]
            ? seen(earlier, later)
            : 1.0 / layout.pair.layer(earlier).size());
  }

  private void grow(int tensor, Field field, int axis) {
    reach[axis][tensor] +=
        switch (field.shape) {
          case EVERYTHING -> {
            grain[axis][tensor] = 1;
            yield 1;
          }
          case WINDOW -> {
            Window.Axis along = axis == 0 ? field.window().rows() : field.window().columns();
            grain[axis][tensor] = 1.0 / along.output();
            yield (along.taps() - 1.0) / along.input();
          }
          case LISTED -> {
            double side = Math.sqrt(Math.max(1, terms[tensor] / layout.pair.layer(tensor).size()));
            yield (side - 1) * grain[axis][tensor];
          }
          case NOTHING, OWN_PLACE, GROUP, ROW_AND_COLUMN -> 0;
        };
  }
}
