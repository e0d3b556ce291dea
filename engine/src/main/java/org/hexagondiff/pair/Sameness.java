package org.hexagondiff.pair;

import java.util.Arrays;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;

/**
 * A node as a map key. Two keys are equal only if their nodes compute the same real function of the
 * same tensors. Proofs rest on this, so it has no tolerance.
 *
 * <p>Records are compared by hand, because their generated methods are slow to start.
 */
final class Sameness {
  private static final int HASHED_NUMBERS = 16;

  private final Node node;

  Sameness(Node node) {
    this.node = node;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Sameness that
        && node.recipe().equals(that.node.recipe())
        && Arrays.equals(operands(node.layer()), operands(that.node.layer()))
        && sameShape(node.layer(), that.node.layer())
        && Arrays.equals(weights(node.layer()), weights(that.node.layer()))
        && Arrays.equals(bias(node.layer()), bias(that.node.layer()));
  }

  @Override
  public int hashCode() {
    Layer layer = node.layer();
    int hash = 31 * Arrays.hashCode(operands(layer)) + layer.size();
    if (layer instanceof Layer.Sparse sparse && sparse.columns().length > 0) {
      hash = 31 * hash + sparse.columns()[0];
    }
    double[] weights = weights(layer);
    for (int i = 0; i < weights.length; i += 1 + weights.length / HASHED_NUMBERS) {
      hash = 31 * hash + Double.hashCode(weights[i]);
    }
    return hash;
  }

  /** Whether two layers differ at most in the tensors they read, their weights and their biases. */
  static boolean sameShape(Layer first, Layer second) {
    if (first.getClass() != second.getClass() || first.size() != second.size()) {
      return false;
    }
    if (first instanceof Layer.Dense a && second instanceof Layer.Dense b) {
      return a.weights().length == b.weights().length;
    }
    if (first instanceof Layer.Convolution a && second instanceof Layer.Convolution b) {
      return sameWindow(a.window(), b.window());
    }
    if (first instanceof Layer.Sparse a && second instanceof Layer.Sparse b) {
      return Arrays.equals(a.starts(), b.starts()) && Arrays.equals(a.columns(), b.columns());
    }
    if (first instanceof Layer.Nonlinear a && second instanceof Layer.Nonlinear b) {
      return sameActivation(a.activation(), b.activation());
    }
    // Named one by one, so that a new kind of layer is never shared by accident.
    return first instanceof Layer.Input
        || first instanceof Layer.Sum
        || first instanceof Layer.Quantize
        || first instanceof Layer.Half;
  }

  @SuppressWarnings("ReferenceEquality") // A shortcut before equals.
  static boolean sameActivation(Activation first, Activation second) {
    if (first instanceof Rectifier a && second instanceof Rectifier b) {
      return a.leak() == b.leak();
    }
    return first == second || (first.getClass() == second.getClass() && first.equals(second));
  }

  private static boolean sameWindow(Window a, Window b) {
    return a.inputChannels() == b.inputChannels()
        && a.outputChannels() == b.outputChannels()
        && a.groups() == b.groups()
        && sameAxis(a.rows(), b.rows())
        && sameAxis(a.columns(), b.columns());
  }

  private static boolean sameAxis(Window.Axis a, Window.Axis b) {
    return a.input() == b.input()
        && a.output() == b.output()
        && a.taps() == b.taps()
        && a.stride() == b.stride()
        && a.dilation() == b.dilation()
        && a.padding() == b.padding();
  }

  private static int[] operands(Layer layer) {
    if (layer instanceof Layer.Sum sum && sum.left() > sum.right()) {
      return new int[] {sum.right(), sum.left()};
    }
    return layer.inputs();
  }

  static double[] weights(Layer layer) {
    if (layer instanceof Layer.Dense dense) {
      return dense.weights();
    }
    if (layer instanceof Layer.Convolution convolution) {
      return convolution.weights();
    }
    if (layer instanceof Layer.Sparse sparse) {
      return sparse.weights();
    }
    return layer instanceof Layer.Quantize quantize ? quantize.steps() : new double[0];
  }

  static double[] bias(Layer layer) {
    if (layer instanceof Layer.Dense dense) {
      return dense.bias();
    }
    if (layer instanceof Layer.Convolution convolution) {
      return convolution.bias();
    }
    return layer instanceof Layer.Sparse sparse ? sparse.bias() : new double[0];
  }
}
