package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;

/** A quantiser. Its gradient is the identity's, since its true one is zero wherever it has one. */
record QuantizeEvaluator(Layer.Quantize layer) implements LayerEvaluator {
  @Override
  public void forward(double[][] values, double[] out) {
    double[] in = values[layer.input()];
    double[] steps = layer.steps();
    for (int j = 0; j < out.length; j++) {
      out[j] = Math.rint(in[j] / steps[j]) * steps[j];
    }
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    Elementwise.add(out, gradients[layer.input()]);
  }

  @Override
  public void enclose(Enclosure[] tensors, Enclosure out, int j) {
    Enclosure in = tensors[layer.input()];
    double step = layer.steps()[j];
    double level = level(in.values()[j], step);
    double doubt = level(in.upper(j), step) - level(in.lower(j), step);
    out.values()[j] = level * step;
    out.errors()[j] =
        Roundoff.widen(Roundoff.times(doubt, step) + Roundoff.ofProduct(level, step), 2);
  }

  /** The integer nearest to the real {@code x / step}, or NaN if a double may not hold it. */
  private static double level(double x, double step) {
    double quotient = x / step;
    if (!(Math.abs(quotient) < 0x1p51)) {
      return Double.NaN;
    }
    double level = Math.rint(quotient);
    if (Math.abs(quotient - level) < 0.5) {
      return level;
    }
    // Division cannot carry a quotient past a tie, but it can round one onto it.
    double beyond = Math.fma(-2 * quotient, step, 2 * x);
    return Double.isFinite(beyond) ? Math.rint(quotient + 0.5 * Math.signum(beyond)) : Double.NaN;
  }

  /** Exact if no input is near a tie, and each level times its step is a double. */
  @Override
  public Drift drift(double[][] values, double[] out, Drift[] drifts) {
    double[] in = values[layer.input()];
    double[] steps = layer.steps();
    Drift read = drifts[layer.input()];
    double size = 0;
    for (int j = 0; j < steps.length; j++) {
      double step = steps[j];
      double magnitude = Math.abs(out[j]);
      // The margin dwarfs the rounding of this test.
      if (!(Math.abs(in[j] - out[j]) + read.error() < (0.5 - 0x1p-40) * step
          && magnitude < 0x1p28 * step
          && (float) step == step)) {
        return Drift.UNKNOWN;
      }
      size = magnitude > size ? magnitude : size;
    }
    return new Drift(size, 0);
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    double[] in = values[layer.input()];
    double[] steps = layer.steps();
    for (int j = 0; j < out.length; j++) {
      out[j] = run.level(in[j] / steps[j]) * steps[j];
    }
  }

  @Override
  public boolean jumps() {
    return true;
  }
}
