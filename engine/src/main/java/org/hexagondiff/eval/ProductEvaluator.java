package org.hexagondiff.eval;

import java.util.BitSet;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;

/** A batch of matrix products of two tensors. Rows are counted through the whole batch. */
final class ProductEvaluator implements LayerEvaluator {
  private final Layer.Product layer;
  private final int inner;
  private final int columns;

  /** Where the right factor's rows start, for the present matrix. */
  private final int[] starts;

  /** One row of the left factor, and one of the result. */
  private final double[] factors;

  private final double[] sums;
  private final double[] noBias;

  ProductEvaluator(Layer.Product layer) {
    this.layer = layer;
    inner = layer.inner();
    columns = layer.columns();
    starts = new int[inner];
    factors = new double[inner];
    sums = new double[columns];
    noBias = new double[columns];
  }

  @Override
  public void forward(double[][] values, double[] out) {
    double[] left = values[layer.left()];
    double[] right = values[layer.right()];
    if (layer.isElementwise()) {
      for (int j = 0; j < out.length; j++) {
        out[j] = left[j] * right[j] + 0.0;
      }
    } else if (inner == 1) {
      for (int matrix = 0, row = 0, to = 0; matrix < layer.batch(); matrix++) {
        for (int i = 0; i < layer.rows(); i++, row++) {
          for (int j = 0; j < columns; j++) {
            out[to++] = left[row] * right[matrix * columns + j] + 0.0;
          }
        }
      }
    } else {
      for (int to = 0; to < out.length; to += columns) {
        takeRow(left, to);
        Kernels.matvec((long) inner * columns)
            .combine(right, starts, inner, columns, factors, sums);
        System.arraycopy(sums, 0, out, to, columns);
      }
    }
  }

  /** Lists the terms of the row that starts at an output. */
  private void takeRow(double[] left, int output) {
    System.arraycopy(left, layer.firstLeft(output), factors, 0, inner);
    for (int k = 0, from = layer.firstRight(output); k < inner; k++, from += columns) {
      starts[k] = from;
    }
  }

  @Override
  public void recall(BitSet tensors) {
    tensors.set(layer.left());
    tensors.set(layer.right());
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    double[] left = values[layer.left()];
    double[] right = values[layer.right()];
    double[] toRight = gradients[layer.right()];
    if (layer.isElementwise()) {
      Elementwise.addProducts(out, right, gradients[layer.left()]);
      Elementwise.addProducts(out, left, toRight);
      return;
    }
    for (int row = 0, at = 0; at < out.length; row++, at += columns) {
      for (int k = 0, from = layer.firstRight(at); k < inner; k++, from += columns) {
        double factor = left[row * inner + k];
        double slope = 0;
        for (int j = 0; j < columns; j++) {
          slope += out[at + j] * right[from + j];
          toRight[from + j] += out[at + j] * factor;
        }
        gradients[layer.left()][row * inner + k] += slope;
      }
    }
  }

  @Override
  public void enclose(Enclosure[] tensors, Enclosure out, int neuron) {
    Enclosure left = tensors[layer.left()];
    Enclosure right = tensors[layer.right()];
    int row = neuron / columns;
    double sum = 0;
    double error = 0;
    for (int k = 0, at = layer.firstRight(neuron); k < inner; k++, at += columns) {
      double a = left.values()[row * inner + k];
      double aError = left.errors()[row * inner + k];
      double b = right.values()[at];
      error +=
          Roundoff.times(Math.abs(a) + aError, right.errors()[at])
              + Roundoff.times(Math.abs(b), aError)
              + Roundoff.ofProduct(a, b)
              + Roundoff.ofSum(sum, a * b);
      sum += a * b;
    }
    out.values()[neuron] = sum;
    out.errors()[neuron] = Roundoff.widen(error, inner + 4);
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    if (inner == 1) {
      // The product of two floats is exact in doubles.
      forward(values, out);
      return;
    }
    for (int to = 0; to < out.length; to += columns) {
      takeRow(values[layer.left()], to);
      float[] row = run.sums(values[layer.right()], noBias, starts, factors, inner);
      for (int j = 0; j < columns; j++) {
        out[to + j] = row[j];
      }
    }
  }

  @Override
  public boolean jumps() {
    return false;
  }
}
