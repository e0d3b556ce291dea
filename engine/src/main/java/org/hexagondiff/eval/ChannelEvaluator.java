package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;

/** A convolution that only scales and shifts each channel, as a normalisation does. */
final class ChannelEvaluator extends AffineEvaluator {
  private final double[] scales;
  private final double[] shifts;
  private final int positions;

  ChannelEvaluator(Layer.Convolution layer, boolean exactWeights) {
    super(layer, exactWeights);
    scales = layer.weights();
    shifts = layer.bias();
    positions = layer.window().outputPositions();
  }

  static boolean takes(Window window) {
    return window.inputsPerGroup() == 1
        && window.outputsPerGroup() == 1
        && staysInPlace(window.rows())
        && staysInPlace(window.columns());
  }

  private static boolean staysInPlace(Window.Axis axis) {
    return axis.taps() == 1
        && axis.stride() == 1
        && axis.padding() == 0
        && axis.input() == axis.output();
  }

  @Override
  public void forward(double[][] values, double[] out) {
    for (int c = 0; c < shifts.length; c++) {
      scale(values[input], scales[c], shifts[c], out, c * positions, (c + 1) * positions);
    }
  }

  private static void scale(
      double[] in, double scale, double shift, double[] out, int from, int to) {
    for (int j = from; j < to; j++) {
      out[j] = in[j] * scale + shift;
    }
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    for (int c = 0; c < shifts.length; c++) {
      scaleFloats(
          values[input],
          (float) scales[c],
          (float) shifts[c],
          out,
          c * positions,
          (c + 1) * positions);
    }
  }

  private static void scaleFloats(
      double[] in, float scale, float shift, double[] out, int from, int to) {
    for (int j = from; j < to; j++) {
      out[j] = (float) in[j] * scale + shift;
    }
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    for (int c = 0; c < shifts.length; c++) {
      addScaled(out, scales[c], gradients[input], c * positions, (c + 1) * positions);
    }
  }

  private static void addScaled(double[] out, double scale, double[] in, int from, int to) {
    for (int j = from; j < to; j++) {
      in[j] += out[j] * scale;
    }
  }

  @Override
  public Enclosure encloseQuickly(Enclosure[] tensors, int size) {
    double[] values = tensors[input].values();
    double[] errors = tensors[input].errors();
    double share = errorShare(1);
    Enclosure out = new Enclosure(size);
    for (int c = 0; c < shifts.length; c++) {
      int from = c * positions;
      scale(values, scales[c], shifts[c], out.values(), from, from + positions);
      double gain = Math.abs(scales[c]);
      double floor = errorFloor(share, shifts[c]);
      for (int j = from; j < from + positions; j++) {
        out.errors()[j] = gain * errors[j] + share * (gain * Math.abs(values[j])) + floor;
      }
    }
    return widened(out, 1);
  }

  @Override
  public boolean worksInPlace() {
    return true;
  }
}
