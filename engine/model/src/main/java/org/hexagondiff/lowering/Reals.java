package org.hexagondiff.lowering;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/**
 * Arithmetic within one operator, on real numbers whatever the tensors' types. Truth is 1 or 0.
 * Whole numbers are compared with a margin of a half, so that no rounding allowance makes a tie.
 */
public final class Reals extends NodeBuilder {
  public Reals(NodeBuilder node) {
    super(node.graph, node.name, node.isConstant());
  }

  /** The numbers of a tensor of any type. */
  public Value of(Value x) {
    return x instanceof Constant constant
        ? constant.typed(ElementType.FLOAT64)
        : tensor(computed(x).tensor(), x.shape());
  }

  public Computed tensor(int tensor, int... shape) {
    return new Computed(ElementType.FLOAT64, shape, tensor);
  }

  /** The whole numbers from {@code first} on. */
  public Constant counting(int first, int count) {
    double[] values = budget.doubles(count, k -> first + k);
    return new Constant(ElementType.FLOAT64, new int[] {count}, values);
  }

  /** Gives a type to numbers that it holds exactly. */
  public Value exactly(ElementType type, Value x) {
    return x instanceof Computed computed
        ? Computed.exactly(type, x.shape(), computed.tensor())
        : ((Constant) x).typed(type);
  }

  /** Gives a floating type to a result that it must still round. */
  public Computed rounded(ElementType type, Value x) {
    return new Computed(type, x.shape(), real(x).tensor());
  }

  /** Gives a type to numbers that are each one of the candidates'. */
  public Value among(ElementType type, Value x, Value... candidates) {
    if (type.isFloating()) {
      return exactly(type, x);
    }
    Hull hull = Hull.of(graph, candidates[0]);
    for (int i = 1; i < candidates.length; i++) {
      hull = hull.with(Hull.of(graph, candidates[i]));
    }
    return exactly(type, hull.isSmall() ? clipped(x, hull) : x);
  }

  /** Whole numbers cut to a range, which their {@link Hull} then shows. */
  public Value clipped(Value x, Hull to) {
    if (Hull.of(graph, x).isWithin(to.least(), to.greatest())) {
      return x;
    }
    double[] lower = {to.least()};
    double[] upper = {to.greatest()};
    return tensor(scaling.clip(real(x).tensor(), lower, upper), x.shape());
  }

  public Value product(Value a, Value b) {
    return MatrixProducts.of(this, a, b);
  }

  /** The sum along an axis, which stays with length 1. */
  public Value total(Value x, int axis) {
    return Aggregate.SUM.over(this, x, new int[] {axis}, true);
  }

  public Computed above(Value x, double threshold) {
    return activated(real(minus(x, Constant.scalar(threshold))), Activations.STEP_ABOVE);
  }

  public Computed below(Value x, double threshold) {
    return activated(real(minus(Constant.scalar(threshold), x)), Activations.STEP_ABOVE);
  }

  public Computed size(Value x) {
    return activated(real(x), Rectifier.ABS);
  }

  /** Whether whole numbers are equal. */
  public Computed same(Value a, Value b) {
    return below(size(minus(a, b)), 0.5);
  }

  /** Whether numbers of this type are not zero. */
  public Computed nonZero(ElementType type, Value x) {
    return above(size(x), type.isFloating() ? 0 : 0.5);
  }

  public Value where(Value condition, Value yes, Value no) {
    if (isHuge(yes) || isHuge(no)) {
      // A huge number would not cancel.
      return plus(times(condition, yes), times(below(condition, 0.5), no));
    }
    return plus(no, times(condition, minus(yes, no)));
  }

  private boolean isHuge(Value x) {
    return x instanceof Computed computed
        ? graph.isMasked(computed.tensor())
        : !GraphBuilder.isModerate(((Constant) x).values());
  }
}
