package org.hexagondiff.graph;

import static org.hexagondiff.graph.SparseRows.at;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Adds layers that scale, shift or clip each neuron alone. */
public record Scaling(GraphBuilder graph, String name) {
  /** From this size on, a number for each neuron costs more than a sparse layer is worth. */
  private static final int IMAGE_NEURONS = 1 << 16;

  /** The same in a network whose input is that large, which has dozens of such tensors. */
  private static final int INNER_IMAGE_NEURONS = 1 << 12;

  /** Adds {@code out[j] = scales[j] * in[j] + shifts[j]}; an array of one serves every neuron. */
  public int affine(int input, double[] scales, double[] shifts, String derivation) {
    int size = graph.size(input);
    if (scales.length == 1 && shifts.length == 1 && isImage(input, shifts)) {
      int[] shape = graph.imageShape(input);
      if (shape.length > 2 && shape[0] == 1) {
        double[] weights = graph.budget().doubles(shape[1]);
        double[] bias = graph.budget().doubles(shape[1]);
        Arrays.fill(weights, scales[0]);
        Arrays.fill(bias, shifts[0]);
        return channelwise(input, shape, weights, bias, derivation);
      }
    }
    int tensor =
        graph.add(
            name,
            SparseRows.diagonal(graph.budget(), size, scales, shifts).over(input),
            derivation);
    if (scales.length == 1 && !derivation.isEmpty()) {
      graph.markUniform(tensor);
    }
    return tensor;
  }

  /** Whether a tensor is so large that {@link #channelwise} should add these shifts to it. */
  public boolean isImage(int tensor, double[] shifts) {
    boolean large = graph.size(GraphBuilder.INPUT) >= IMAGE_NEURONS;
    return graph.size(tensor) >= (large ? INNER_IMAGE_NEURONS : IMAGE_NEURONS)
        && !graph.isMasked(tensor)
        && GraphBuilder.isModerate(shifts);
  }

  /**
   * Scales and shifts each channel of one image by a convolution, which stores each number once.
   */
  public int channelwise(
      int input, int[] shape, double[] scales, double[] shifts, String derivation) {
    if (derivation.isEmpty() && Selection.allEqual(scales, 1) && Selection.allEqual(shifts, 0)) {
      return input;
    }
    int channels = shape[1];
    int width = shape[shape.length - 1];
    int height = graph.size(input) / channels / width;
    Window window =
        new Window(
            channels,
            channels,
            channels,
            Window.Axis.pointwise(height),
            Window.Axis.pointwise(width));
    int tensor = graph.add(name, new Layer.Convolution(input, window, scales, shifts), derivation);
    graph.describe(tensor, shape);
    return tensor;
  }

  public int negate(int input) {
    return affine(input, new double[] {-1}, new double[] {0}, "");
  }

  /**
   * Adds {@code min(max(in, lower), upper)} for exact, finite limits. An array of one serves every
   * neuron, and null leaves that side open.
   */
  public int clip(int input, double @Nullable [] lower, double @Nullable [] upper) {
    double[] plus = {1};
    double[] minus = {-1};
    double[] floor = lower == null ? new double[] {0} : lower;
    int above = input;
    if (lower != null) {
      int shifted = affine(input, plus, differences(new double[] {0}, lower), "");
      above = graph.activate(name, shifted, Rectifier.RELU);
    }
    if (upper == null) {
      return affine(above, plus, floor, "");
    }
    double[] widths = differences(upper, floor);
    boolean exact = true;
    for (int j = 0; j < widths.length; j++) {
      exact &= widths[j] + at(floor, j) == at(upper, j) && at(upper, j) - widths[j] == at(floor, j);
    }
    String derivation = exact ? "" : new Derivation("clip").with(floor).with(upper).finish();
    int below = graph.activate(name, affine(above, minus, widths, derivation), Rectifier.RELU);
    return affine(below, minus, upper, "");
  }

  private double[] differences(double[] from, double[] less) {
    double[] differences = graph.budget().doubles(Math.max(from.length, less.length));
    for (int j = 0; j < differences.length; j++) {
      differences[j] = at(from, j) - at(less, j);
    }
    return differences;
  }
}
