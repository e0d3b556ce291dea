package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;

/** The sum of two tensors. */
record SumEvaluator(Layer.Sum layer) implements LayerEvaluator {
  @Override
  public void forward(double[][] values, double[] out) {
    double[] left = values[layer.left()];
    double[] right = values[layer.right()];
    for (int j = 0; j < out.length; j++) {
      out[j] = left[j] + right[j];
    }
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    Elementwise.add(out, gradients[layer.left()]);
    Elementwise.add(out, gradients[layer.right()]);
  }

  @Override
  public void enclose(Enclosure[] tensors, Enclosure out, int j) {
    Enclosure left = tensors[layer.left()];
    Enclosure right = tensors[layer.right()];
    double a = left.values()[j];
    double b = right.values()[j];
    out.values()[j] = a + b;
    out.errors()[j] =
        Roundoff.widen(left.errors()[j] + right.errors()[j] + Roundoff.ofSum(a, b), 2);
  }

  @Override
  public Drift drift(double[][] values, double[] out, Drift[] drifts) {
    Drift left = drifts[layer.left()];
    Drift right = drifts[layer.right()];
    double size = left.size() + right.size();
    return new Drift(size, Roundoff.widen(left.error() + right.error() + Math.ulp(size), 2));
  }

  @Override
  public boolean worksInPlace() {
    return true;
  }

  @Override
  public boolean jumps() {
    return false;
  }
}
