package org.hexagondiff.eval;

import java.util.BitSet;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;

/** An activation. */
final class NonlinearEvaluator implements LayerEvaluator {
  private final int input;
  private final Activation activation;
  private final boolean relu;

  NonlinearEvaluator(Layer.Nonlinear layer) {
    input = layer.input();
    activation = layer.activation();
    relu = isRelu(layer);
  }

  static boolean isRelu(Layer layer) {
    return layer instanceof Layer.Nonlinear nonlinear
        && nonlinear.activation() instanceof Rectifier rectifier
        && rectifier.leak() == 0;
  }

  @Override
  public void forward(double[][] values, double[] out) {
    double[] in = values[input];
    if (relu) {
      for (int j = 0; j < out.length; j++) {
        out[j] = Math.max(in[j], 0);
      }
    } else {
      for (int j = 0; j < out.length; j++) {
        out[j] = activation.value(in[j]);
      }
    }
  }

  @Override
  public void recall(BitSet tensors) {
    tensors.set(input);
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    double[] at = values[input];
    double[] in = gradients[input];
    if (softness > 0 && activation instanceof Rectifier rectifier) {
      double leak = rectifier.leak();
      double steepness = rampSteepness(at, softness);
      for (int j = 0; j < out.length; j++) {
        double share = Math.max(0, Math.min(1, 0.5 + steepness * at[j]));
        in[j] += out[j] * (leak + (1 - leak) * share);
      }
    } else if (softness > 0 && jumps()) {
      feelJumps(at, out, in, 0.5 / rampSteepness(at, softness));
    } else if (relu) {
      for (int j = 0; j < out.length; j++) {
        in[j] += out[j] * Elementwise.countIfNonZero(Math.max(at[j], 0));
      }
    } else {
      for (int j = 0; j < out.length; j++) {
        // At the edge of a domain the slope may be infinite, which would drown all the others.
        double slope = activation.derivative(at[j]);
        in[j] += Double.isFinite(slope) ? out[j] * slope : 0;
      }
    }
  }

  /** A chord sees a jump within its reach, which no derivative does. */
  private void feelJumps(double[] at, double[] out, double[] in, double reach) {
    for (int j = 0; j < out.length; j++) {
      double rise = activation.value(at[j] + reach) - activation.value(at[j] - reach);
      in[j] += Double.isFinite(rise) ? out[j] * rise / (2 * reach) : 0;
    }
  }

  private static double rampSteepness(double[] at, double softness) {
    double total = 0;
    for (double value : at) {
      total += Math.abs(value);
    }
    // Only the exponent is kept, so that two similar networks get the very same ramp.
    return Math.scalb(0.5 / softness, -Math.max(Math.getExponent(total / at.length), -500));
  }

  @Override
  public void enclose(Enclosure[] tensors, Enclosure out, int j) {
    Enclosure in = tensors[input];
    double x = in.values()[j];
    double lower = in.lower(j);
    double upper = in.upper(j);
    double error = in.errors()[j];
    if (!activation.admits(lower, upper)) {
      error = Double.NaN;
    } else if (error > 0) {
      double steepest = activation.steepest(lower, upper);
      error =
          steepest == Double.POSITIVE_INFINITY
              ? activation.spread(lower, upper)
              : Roundoff.times(steepest, error);
    }
    out.values()[j] = activation.value(x);
    out.errors()[j] = Roundoff.widen(error + activation.valueError(x), 2);
  }

  @Override
  public Enclosure encloseQuickly(Enclosure[] tensors, int size) {
    if (!relu) {
      return encloseAll(tensors, size);
    }
    double[] values = tensors[input].values();
    double[] errors = tensors[input].errors();
    Enclosure out = new Enclosure(size);
    for (int j = 0; j < size; j++) {
      out.values()[j] = Math.max(values[j], 0);
      // Twice the rounded upper end is above the real one. An overflow gives NaN.
      out.errors()[j] =
          Math.min(errors[j], Math.max(2 * (values[j] + errors[j]), 0)) + 0 * values[j];
    }
    return out;
  }

  @Override
  public Drift drift(double[][] values, double[] out, Drift[] drifts) {
    return relu ? drifts[input] : Drift.UNKNOWN;
  }

  @Override
  public boolean worksInPlace() {
    return true;
  }

  @Override
  public boolean jumps() {
    return !Double.isNaN(activation.jumpWithin(-Double.MAX_VALUE, Double.MAX_VALUE));
  }
}
