package org.hexagondiff.graph;

import org.jspecify.annotations.Nullable;

/**
 * A layer in parts that are alike for every kind. With its kind and the tensors that it reads, they
 * fix its function.
 *
 * @param wiring which neuron reads which, and by which rule a quantiser rounds
 * @param commutes whether the order of the tensors that it reads is immaterial
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by hand.
public record LayerParts(
    int[][] wiring,
    Numbers numbers,
    double[] bias,
    @Nullable Activation activation,
    boolean commutes,
    Role role) {
  /** What matching makes of a layer. */
  public enum Role {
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
  private static final Numbers NO_WEIGHTS = Numbers.of(NONE);

  private static final Layer.Visitor<LayerParts> CASES = new Cases();

  public static LayerParts of(Layer layer) {
    return layer.accept(CASES);
  }

  /** Its {@link #numbers} as doubles, which on a large layer costs a copy. */
  public double[] weights() {
    return numbers.doubles();
  }

  public boolean needsTwin() {
    return role == Role.ELEMENTWISE || role == Role.JOINT;
  }

  private static final class Cases implements Layer.Visitor<LayerParts> {
    private static LayerParts bare(Role role, boolean commutes, int[]... wiring) {
      return new LayerParts(wiring, NO_WEIGHTS, NONE, null, commutes, role);
    }

    @Override
    public LayerParts input(Layer.Input layer) {
      return bare(Role.LINEAR, false);
    }

    @Override
    public LayerParts affine(Layer.Affine layer) {
      Role role = layer.mixes() ? Role.MIXING : Role.LINEAR;
      return new LayerParts(layer.wiring(), layer.numbers(), layer.bias(), null, false, role);
    }

    @Override
    public LayerParts sum(Layer.Sum layer) {
      return bare(Role.LINEAR, true);
    }

    @Override
    public LayerParts nonlinear(Layer.Nonlinear layer) {
      return new LayerParts(
          new int[0][], NO_WEIGHTS, NONE, layer.activation(), false, Role.ELEMENTWISE);
    }

    @Override
    public LayerParts quantize(Layer.Quantize layer) {
      RoundingRule rule = layer.rule();
      int[][] wiring =
          rule == null ? new int[0][] : new int[][] {rule.identity().chars().toArray()};
      return new LayerParts(wiring, Numbers.of(layer.steps()), NONE, null, false, Role.ROUNDING);
    }

    @Override
    public LayerParts half(Layer.Half layer) {
      return bare(Role.ROUNDING, false, layer.doubt().chars().toArray());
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
