package org.hexagondiff.graph.eval;

import java.util.Arrays;
import java.util.Objects;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.simd.Width;
import org.jspecify.annotations.Nullable;

/**
 * Computes a graph's values and gradients in doubles, with no bound on their rounding. Each thread
 * needs its own. It owns the arrays that it returns and overwrites them in the next call, so a warm
 * call allocates nothing.
 */
public final class Evaluator {
  private final double[] partial = new double[Width.PADDING];
  private final Layer[] layers;
  private final int output;
  private final @Nullable Convolver[] convolvers;
  private final double[][] values;
  private double[][] gradients = {};
  private final int[] rows;
  private final double[] scratch;

  public Evaluator(Graph graph) {
    int count = graph.nodes().size();
    output = graph.output();
    layers = new Layer[count];
    convolvers = new Convolver[count];
    values = new double[count][];
    int longest = 0;
    for (int t = 0; t < count; t++) {
      layers[t] = graph.layer(t);
      values[t] = new double[layers[t].size()];
      if (layers[t] instanceof Layer.Convolution convolution) {
        convolvers[t] = new Convolver(convolution);
      } else if (layers[t] instanceof Layer.Dense dense) {
        longest = Math.max(longest, values[dense.input()].length);
      }
    }
    rows = new int[longest];
    scratch = new double[longest];
  }

  /** Runs the graph and returns its output. */
  public double[] evaluate(double[] input) {
    System.arraycopy(input, 0, values[0], 0, values[0].length);
    for (int t = 1; t < layers.length; t++) {
      forward(t, values[t]);
    }
    return values[output];
  }

  /** A tensor's values at the input last evaluated. */
  public double[] values(int tensor) {
    return values[tensor];
  }

  /**
   * The gradient of {@code form . tensor} with respect to the input last evaluated. A rounding
   * counts as the identity, since its true derivative is zero wherever it has one.
   */
  public double[] gradient(int tensor, double[] form) {
    return gradient(tensor, form, 0);
  }

  /**
   * A gradient that feels kinks from a distance: each rectifier's slope changes along a ramp, whose
   * half-width is about {@code softness} times the mean size of its layer's inputs.
   */
  public double[] gradient(int tensor, double[] form, double softness) {
    if (gradients.length == 0) {
      gradients = new double[layers.length][];
      for (int t = 0; t < layers.length; t++) {
        gradients[t] = new double[values[t].length];
      }
    }
    for (int t = 0; t < tensor; t++) {
      Arrays.fill(gradients[t], 0);
    }
    System.arraycopy(form, 0, gradients[tensor], 0, gradients[tensor].length);
    for (int t = tensor; t > 0; t--) {
      backward(t, gradients[t], softness);
    }
    return gradients[0];
  }

  private void forward(int tensor, double[] out) {
    Layer layer = layers[tensor];
    if (layer instanceof Layer.Sum sum) {
      System.arraycopy(values[sum.left()], 0, out, 0, out.length);
      add(values[sum.right()], out);
      return;
    }
    double[] in = values[((Layer.Unary) layer).input()];
    if (layer instanceof Layer.Dense dense) {
      forward(dense, in, out);
    } else if (layer instanceof Layer.Nonlinear nonlinear) {
      activate(nonlinear.activation(), in, out);
    } else if (layer instanceof Layer.Convolution) {
      Objects.requireNonNull(convolvers[tensor]).forward(in, out);
    } else if (layer instanceof Layer.Sparse sparse) {
      forward(sparse, in, out);
    } else if (layer instanceof Layer.Quantize quantize) {
      quantize(quantize.steps(), in, out);
    } else if (layer instanceof Layer.Half) {
      halve(in, out);
    } else {
      throw new IllegalStateException("cannot evaluate " + layer.getClass());
    }
  }

  private void forward(Layer.Dense dense, double[] in, double[] out) {
    int count = 0;
    for (int i = 0; i < in.length; i++) {
      scratch[count] = in[i];
      rows[count] = i * out.length;
      count += countIfNonZero(in[i]);
    }
    Kernels.matvec().combine(dense.weights(), rows, count, out.length, scratch, out);
    add(dense.bias(), out);
  }

  private static void forward(Layer.Sparse sparse, double[] in, double[] out) {
    int[] starts = sparse.starts();
    int[] columns = sparse.columns();
    double[] weights = sparse.weights();
    double[] bias = sparse.bias();
    for (int j = 0; j < out.length; j++) {
      double sum = bias[j];
      for (int k = starts[j]; k < starts[j + 1]; k++) {
        sum += in[columns[k]] * weights[k];
      }
      out[j] = sum;
    }
  }

  private static void activate(Activation activation, double[] in, double[] out) {
    if (isRelu(activation)) {
      for (int j = 0; j < out.length; j++) {
        out[j] = Math.max(in[j], 0);
      }
    } else {
      for (int j = 0; j < out.length; j++) {
        out[j] = activation.value(in[j]);
      }
    }
  }

  private static void quantize(double[] steps, double[] in, double[] out) {
    for (int j = 0; j < out.length; j++) {
      out[j] = Math.rint(in[j] / steps[j]) * steps[j];
    }
  }

  private static void halve(double[] in, double[] out) {
    for (int j = 0; j < out.length; j++) {
      out[j] = Float16.round(in[j]);
    }
  }

  private void backward(int tensor, double[] out, double softness) {
    Layer layer = layers[tensor];
    if (layer instanceof Layer.Sum sum) {
      add(out, gradients[sum.left()]);
      add(out, gradients[sum.right()]);
      return;
    }
    int input = ((Layer.Unary) layer).input();
    double[] in = gradients[input];
    if (layer instanceof Layer.Dense dense) {
      backward(dense, softness == 0 && isRelu(layers[input]), out, in);
    } else if (layer instanceof Layer.Nonlinear nonlinear) {
      if (softness > 0 && nonlinear.activation() instanceof Rectifier rectifier) {
        ramp(rectifier.leak(), softness, values[input], out, in);
      } else {
        differentiate(nonlinear.activation(), values[input], out, in);
      }
    } else if (layer instanceof Layer.Convolution) {
      Objects.requireNonNull(convolvers[tensor]).backward(out, in);
    } else if (layer instanceof Layer.Sparse sparse) {
      backward(sparse, out, in);
    } else {
      add(out, in);
    }
  }

  private void backward(Layer.Dense dense, boolean afterRelu, double[] out, double[] in) {
    // No gradient passes a dead ReLU, so its row is left out.
    int everyRow = afterRelu ? 0 : 1;
    double[] read = values[dense.input()];
    int count = 0;
    for (int i = 0; i < in.length; i++) {
      rows[count] = i * out.length;
      count += everyRow | countIfNonZero(read[i]);
    }
    Kernels.matvec().dots(dense.weights(), rows, count, out.length, out, scratch, partial);
    for (int i = 0, k = 0; k < count; i++) {
      int listed = everyRow | countIfNonZero(read[i]);
      in[i] += listed * scratch[k];
      k += listed;
    }
  }

  private static void backward(Layer.Sparse sparse, double[] out, double[] in) {
    int[] starts = sparse.starts();
    int[] columns = sparse.columns();
    double[] weights = sparse.weights();
    for (int j = 0; j < out.length; j++) {
      for (int k = starts[j]; k < starts[j + 1]; k++) {
        in[columns[k]] += out[j] * weights[k];
      }
    }
  }

  private static void differentiate(Activation activation, double[] at, double[] out, double[] in) {
    if (isRelu(activation)) {
      for (int j = 0; j < out.length; j++) {
        in[j] += out[j] * countIfNonZero(Math.max(at[j], 0));
      }
    } else {
      for (int j = 0; j < out.length; j++) {
        in[j] += out[j] * activation.derivative(at[j]);
      }
    }
  }

  private static void ramp(double leak, double softness, double[] at, double[] out, double[] in) {
    double total = 0;
    for (double value : at) {
      total += Math.abs(value);
    }
    // Only the exponent is kept, so that two similar networks get the very same ramp.
    double steepness =
        Math.scalb(0.5 / softness, -Math.max(Math.getExponent(total / at.length), -500));
    for (int j = 0; j < out.length; j++) {
      double share = Math.max(0, Math.min(1, 0.5 + steepness * at[j]));
      in[j] += out[j] * (leak + (1 - leak) * share);
    }
  }

  private static void add(double[] from, double[] to) {
    for (int j = 0; j < to.length; j++) {
      to[j] += from[j];
    }
  }

  private static boolean isRelu(Layer layer) {
    return layer instanceof Layer.Nonlinear nonlinear && isRelu(nonlinear.activation());
  }

  private static boolean isRelu(Activation activation) {
    return activation instanceof Rectifier rectifier && rectifier.leak() == 0;
  }

  /** 0 for a zero, else 1, with no branch: which neurons are dead cannot be predicted. */
  static int countIfNonZero(double value) {
    return (int) (-(Double.doubleToRawLongBits(value) & Long.MAX_VALUE) >>> 63);
  }
}
