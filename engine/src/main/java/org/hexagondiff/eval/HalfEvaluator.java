package org.hexagondiff.eval;

import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Layer;

/** Rounding to float16. Its gradient is the identity's, as a quantiser's is. */
record HalfEvaluator(Layer.Half layer) implements LayerEvaluator {
  @Override
  public void forward(double[][] values, double[] out) {
    double[] in = values[layer.input()];
    for (int j = 0; j < out.length; j++) {
      out[j] = Float16.round(in[j]);
    }
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    Elementwise.add(out, gradients[layer.input()]);
  }

  /** Rounding is monotonic, so the two ends decide how far it can move. */
  @Override
  public void enclose(Enclosure[] tensors, Enclosure out, int j) {
    Enclosure in = tensors[layer.input()];
    out.values()[j] = Float16.round(in.values()[j]);
    out.errors()[j] = Float16.round(in.upper(j)) - Float16.round(in.lower(j));
    if (!layer.doubt().isEmpty()) {
      double unrounded = Math.abs(out.values()[j] - in.values()[j]) + in.errors()[j];
      out.errors()[j] = Math.max(out.errors()[j], Roundoff.widen(unrounded, 2));
    }
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    double[] in = values[layer.input()];
    for (int j = 0; j < out.length; j++) {
      out[j] = run.half(in[j]);
    }
  }

  @Override
  public boolean jumps() {
    return true;
  }
}
