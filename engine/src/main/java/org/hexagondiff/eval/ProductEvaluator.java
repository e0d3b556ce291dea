package org.hexagondiff.eval;

import java.util.Arrays;
import java.util.BitSet;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Terms;

/** A batch of matrix products of two tensors. Rows are counted through the whole batch. */
final class ProductEvaluator implements LayerEvaluator {
  private final Layer.Product layer;
  private final int inner;
  private final int columns;
  private final Terms terms = new Terms();

  ProductEvaluator(Layer.Product layer) {
    this.layer = layer;
    inner = layer.inner();
    columns = layer.columns();
  }

  @Override
  public void forward(double[][] values, double[] out) {
    double[] left = values[layer.left()];
    double[] right = values[layer.right()];
    Arrays.fill(out, 0);
    for (int row = 0, to = 0; to < out.length; row++, to += columns) {
      for (int k = 0, from = layer.firstRight(to); k < inner; k++, from += columns) {
        double factor = left[row * inner + k];
        for (int j = 0; j < columns; j++) {
          out[to + j] += factor * right[from + j];
        }
      }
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
    for (int neuron = 0; neuron < out.length; neuron++) {
      int row = neuron / columns;
      terms.begin(0);
      for (int k = 0, at = layer.firstRight(neuron); k < inner; k++, at += columns) {
        terms.add(at, values[layer.left()][row * inner + k]);
      }
      out[neuron] = run.sum(terms, values[layer.right()]);
    }
  }

  @Override
  public boolean jumps() {
    return false;
  }
}
