package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.ProductSlopes;

/**
 * McCormick's planes as free slopes. For deviations with {@code |u| <= p} and {@code |v| <= q}, and
 * every slope between -1 and 1, {@code s * u * v <= |s| * p * q + slope * (|s| * q * u - s * p *
 * v)}. Here {@code s} is what is left of a row's coefficient on a remainder after the hexagon step,
 * which has paid the first term.
 */
final class McCormickPlanes {
  private McCormickPlanes() {}

  static void substitute(Rows rows, int tensor, int side, ProductSlopes slopes) {
    Strips strips = rows.strips;
    ProductState own = rows.state.productAt[tensor + side];
    int[] uncancelled = rows.uncancelled[tensor + side];
    boolean[] pinned = rows.state.ranges[tensor + side].pinned;
    int count = strips.counts[tensor + side];
    int first = slopes.first(tensor + side, count);
    Arrays.fill(rows.leftPlane, 0, pinned.length, Strips.ABSENT);
    Arrays.fill(rows.rightPlane, 0, pinned.length, Strips.ABSENT);
    for (int k = 0; k < count; k++) {
      int output = strips.neurons[tensor + side][k];
      if (pinned[output]) {
        continue;
      }
      int left = strips.allocate(2);
      int right = left + strips.lanes;
      double[] data = strips.data;
      Arrays.fill(data, left, right + strips.lanes, 0);
      for (int row = 0; row < slopes.rows(); row++) {
        double s = data[uncancelled[output] + row];
        double slope = slopes.get(first + k * slopes.rows() + row);
        data[left + row] = slope * Math.abs(s);
        data[right + row] = -slope * s;
        rows.constants[row] +=
            Math.abs(slope * s) * own.planeError[output]
                - data[left + row] * own.leftAnchor[output]
                - data[right + row] * own.rightAnchor[output];
      }
      rows.leftPlane[output] = left;
      rows.rightPlane[output] = right;
    }
    own.walk.toLeft(rows, rows.leftPlane, pinned, own.left, own.right.radius);
    own.walk.toRight(rows, rows.rightPlane, pinned, own.right, own.left.radius);
  }

  /** Adds the planes to each reached neuron's value, and moves the slopes downhill. */
  static void descend(PeakValues peak, int tensor, int side) {
    Strips values = peak.values;
    Strips coefficients = peak.coefficients;
    ProductState own = peak.state.productAt[tensor + side];
    int[] uncancelled = peak.uncancelled[tensor + side];
    ProductSlopes slopes = peak.tuner.productSlopes();
    int count = coefficients.counts[tensor + side];
    int first = slopes.first(tensor + side, count);
    for (int k = 0; k < count; k++) {
      int output = coefficients.neurons[tensor + side][k];
      if (peak.state.ranges[tensor + side].pinned[output]) {
        continue;
      }
      int left = own.walk.fromLeft(peak, output, own.left, own.right.radius);
      int right = own.walk.fromRight(peak, output, own.right, own.left.radius);
      int start = values.claim(tensor + side, output);
      double[] data = values.data;
      for (int row = 0; row < peak.rows; row++) {
        double s = coefficients.data[uncancelled[output] + row];
        double u = data[left + row] - own.leftAnchor[output];
        double v = data[right + row] - own.rightAnchor[output];
        int slope = first + k * peak.rows + row;
        data[start + row] += s == 0 ? 0 : slopes.get(slope) * (Math.signum(s) * u - v);
        slopes.descend(slope, Math.abs(s) * u - s * v);
      }
    }
  }
}
