package org.hexagondiff.pair;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.jspecify.annotations.Nullable;

/**
 * A layer in parts that are alike for every kind. With its kind and the tensors that it reads, they
 * fix its function.
 *
 * @param wiring which neuron reads which
 * @param commutes whether the order of the tensors that it reads is immaterial
 */
record LayerParts(
    int[][] wiring,
    double[] weights,
    double[] bias,
    @Nullable Activation activation,
    boolean commutes,
    Role role) {
  /** What matching makes of a layer. */
  enum Role {
    /** Each neuron has weights of its own on many others. */
    MIXING,
    /** Rows pass it exactly, and it keeps the channels that it reads. */
    LINEAR,
    ROUNDING,
    /** It needs a twin, in which any neuron may be any other's partner. */
    ELEMENTWISE,
    /** It needs a twin of the same wiring, in which each neuron's partner is in its own place. */
    JOINT
  }

  private static final double[] NONE = {};

  private static final Layer.Visitor<LayerParts> CASES = new Cases();

  static LayerParts of(Layer layer) {
    return layer.accept(CASES);
  }

  boolean needsTwin() {
    return role == Role.ELEMENTWISE || role == Role.JOINT;
  }

  private static final class Cases implements Layer.Visitor<LayerParts> {
    private static LayerParts bare(Role role, boolean commutes, int[]... wiring) {
      return new LayerParts(wiring, NONE, NONE, null, commutes, role);
    }

    private static LayerParts weighted(
        Role role, double[] weights, double[] bias, int[]... wiring) {
      return new LayerParts(wiring, weights, bias, null, false, role);
    }

    private static int[] numbers(Window.Axis a) {
      return new int[] {a.input(), a.output(), a.taps(), a.stride(), a.dilation(), a.padding()};
    }

    @Override
    public LayerParts input(Layer.Input layer) {
      return bare(Role.LINEAR, false);
    }

    @Override
    public LayerParts dense(Layer.Dense layer) {
      return weighted(Role.MIXING, layer.weights(), layer.bias(), new int[] {layer.inputSize()});
    }

    @Override
    public LayerParts convolution(Layer.Convolution layer) {
      Window window = layer.window();
      return weighted(
          Role.MIXING,
          layer.weights(),
          layer.bias(),
          new int[] {window.inputChannels(), window.outputChannels(), window.groups()},
          numbers(window.rows()),
          numbers(window.columns()));
    }

    @Override
    public LayerParts sparse(Layer.Sparse layer) {
      return weighted(Role.LINEAR, layer.weights(), layer.bias(), layer.starts(), layer.columns());
    }

    @Override
    public LayerParts sum(Layer.Sum layer) {
      return bare(Role.LINEAR, true);
    }

    @Override
    public LayerParts nonlinear(Layer.Nonlinear layer) {
      return new LayerParts(new int[0][], NONE, NONE, layer.activation(), false, Role.ELEMENTWISE);
    }

    @Override
    public LayerParts quantize(Layer.Quantize layer) {
      return weighted(Role.ROUNDING, layer.steps(), NONE);
    }

    @Override
    public LayerParts half(Layer.Half layer) {
      return bare(Role.ROUNDING, false);
    }

    @Override
    public LayerParts product(Layer.Product layer) {
      return layer.isElementwise()
          ? bare(Role.ELEMENTWISE, true)
          : bare(Role.JOINT, false, new int[] {layer.rows(), layer.inner(), layer.columns()});
    }

    @Override
    public LayerParts softmax(Layer.Softmax layer) {
      return bare(Role.JOINT, false, layer.starts());
    }
  }
}
