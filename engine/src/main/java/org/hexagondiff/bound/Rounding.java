package org.hexagondiff.bound;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.pair.Pair;

/** Limits on rounding error: the engine's own, and that of a runtime which computes in float32. */
final class Rounding {
  /**
   * Ranges stay below this, so that underflow in a coefficient costs at most {@link #UNDERFLOW}.
   */
  static final double LARGEST = 1e150;

  /** Added to every bound, for all the products that may have underflowed on the way. */
  static final double UNDERFLOW = 1e-150;

  /** Added to every allowance, which may itself underflow. */
  static final double TINY = 1e-300;

  private static final double UNIT = 0x1p-53;
  private static final double UNIT32 = 0x1p-24;

  /** Roundings that a runtime may spend on a neuron beyond its sum, such as folding a scale. */
  private static final int SPARE32 = 8;

  /** How far a runtime's smooth activation is taken to be from the real one, over max(1, |x|). */
  private static final double ACTIVATION32 = 0x1p-19;

  /** Splits and side atoms that one row may carry, each of which is a term of its constant. */
  static final int MAX_ATOMS = 1024;

  /**
   * No number on the way to a bound is rounded more often than a row's constant, which takes a few
   * terms per neuron and weight of a sparse layer. Gamma is twice the relative error of that many
   * roundings; the other half pays for the rounding of the allowances themselves.
   */
  final double gamma;

  final boolean float32;

  /** Per tensor, a runtime's error relative to the sizes of a neuron's terms. */
  final double[] relative;

  /** Per tensor, a runtime's error that does not shrink with the neuron. */
  final double[] absolute;

  Rounding(Pair pair, boolean float32) {
    this.float32 = float32;
    int tensors = pair.nodes().size();
    relative = new double[tensors];
    absolute = new double[tensors];
    double roundings = 64 + Layer.WEIGHT_ROUNDINGS + 4 * MAX_ATOMS;
    for (int tensor = 0; tensor < tensors; tensor++) {
      Layer layer = pair.layer(tensor);
      roundings += 4.0 * layer.size();
      if (layer instanceof Layer.Sparse sparse) {
        roundings += sparse.weights().length;
      } else if (layer instanceof Layer.Convolution convolution) {
        roundings +=
            (double) convolution.window().taps()
                * (convolution.window().inputChannels() + convolution.bias().length);
      }
      if (float32) {
        allowForRuntime(tensor, layer);
      }
    }
    gamma = 2 * compounded(roundings, UNIT);
    if (float32) {
      allowForSoftmax(pair, pair.first());
      allowForSoftmax(pair, pair.second());
    }
  }

  private void allowForRuntime(int tensor, Layer layer) {
    if (layer instanceof Layer.Nonlinear nonlinear) {
      if (!(nonlinear.activation() instanceof Rectifier rectifier)) {
        relative[tensor] = ACTIVATION32;
        absolute[tensor] = ACTIVATION32;
      } else if (rectifier.leak() != 0) {
        relative[tensor] = 2 * UNIT32 * Math.abs(rectifier.leak());
        absolute[tensor] = Float.MIN_NORMAL;
      }
    } else if (!(layer instanceof Layer.Input)) {
      int roundings = terms(layer) + SPARE32;
      relative[tensor] = compounded(roundings, UNIT32);
      absolute[tensor] = (double) roundings * Float.MIN_NORMAL;
    }
  }

  /** A runtime divides exponentials by their sum, which is not how the graph spells a softmax. */
  private void allowForSoftmax(Pair pair, Pair.Ends ends) {
    if (ends.logits() != ends.output()) {
      int classes = pair.layer(ends.output()).size();
      absolute[ends.output()] += compounded(2.0 * classes + SPARE32, UNIT32) + 2 * ACTIVATION32;
    }
  }

  private static int terms(Layer layer) {
    if (layer instanceof Layer.Dense dense) {
      return dense.inputSize();
    }
    if (layer instanceof Layer.Convolution convolution) {
      return convolution.window().taps() * convolution.window().inputsPerGroup();
    }
    int most = 1;
    if (layer instanceof Layer.Sparse sparse) {
      for (int neuron = 0; neuron < sparse.size(); neuron++) {
        most = Math.max(most, sparse.starts()[neuron + 1] - sparse.starts()[neuron]);
      }
    }
    return most;
  }

  /** The relative error of this many roundings in a row. */
  private static double compounded(double roundings, double unit) {
    double share = roundings * unit;
    return share < 0.5 ? Math.nextUp(share / (1 - share)) : Double.POSITIVE_INFINITY;
  }

  /**
   * Leaves tensors from {@code first} on exact: they measure the outputs, and no runtime runs them.
   */
  void exempt(int first) {
    for (int tensor = first; tensor < relative.length; tensor++) {
      relative[tensor] = 0;
      absolute[tensor] = 0;
    }
  }
}
