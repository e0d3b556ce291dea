package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.RoundingRule;

/** A quantiser whose level is a rising function of a float32. */
record FloatRuleEvaluator(Layer.Quantize layer, RoundingRule.OfFloat.Level level)
    implements LayerEvaluator {
  @Override
  public void forward(double[][] values, double[] out) {
    double[] in = values[layer.input()];
    double[] steps = layer.steps();
    for (int j = 0; j < out.length; j++) {
      out[j] = level.of((float) in[j], steps[j]) * steps[j];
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
    double picked = level.of((float) in.values()[j], step);
    double doubt = level.of((float) in.upper(j), step) - level.of((float) in.lower(j), step);
    out.values()[j] = picked * step;
    out.errors()[j] =
        in.isFinite(j)
            ? Roundoff.widen(Roundoff.times(doubt, step) + Roundoff.ofProduct(picked, step), 2)
            : Double.NaN;
  }

  /** Exact if no input is near the end of a level, and each level times its step is a double. */
  @Override
  public Drift drift(double[][] values, double[] out, Drift[] drifts) {
    double[] in = values[layer.input()];
    double[] steps = layer.steps();
    Drift read = drifts[layer.input()];
    double error = read.error() == 0 ? 0 : read.error() + Math.ulp(read.size() + read.error());
    double size = 0;
    for (int j = 0; j < steps.length; j++) {
      double step = steps[j];
      float least = (float) (in[j] - error);
      float most = (float) (in[j] + error);
      double magnitude = Math.abs(out[j]);
      if (!(Double.isFinite(in[j] + error)
          && (least == most || level.of(least, step) == level.of(most, step))
          && magnitude < 0x1p28 * step
          && (float) step == step)) {
        return Drift.UNKNOWN;
      }
      size = magnitude > size ? magnitude : size;
    }
    return new Drift(size, 0);
  }

  @Override
  public boolean jumps() {
    return true;
  }
}
