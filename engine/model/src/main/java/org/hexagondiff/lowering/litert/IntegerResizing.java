package org.hexagondiff.lowering.litert;

import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Interpolation;
import org.hexagondiff.lowering.ResizeAxis;
import org.hexagondiff.lowering.ResizeAxis.Mapping;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/**
 * Bilinear resizing of quantised images. Each runtime rounds the positions that it reads, and then
 * interpolates exactly. So the real operator is the one at those positions.
 */
public final class IntegerResizing {
  /** The bits of a position's fraction in XNNPACK. The other kernels have one less. */
  private static final int BITS = 11;

  private IntegerResizing() {}

  /** The output is coded as the input is. */
  public static Value bilinear(IntegerNode at, Coded x, ResizeAxis rows, ResizeAxis columns) {
    if (at.out().type() == ElementType.UINT8) {
      throw new Refusal("it is not supported with uint8");
    }
    Rule rule = at.choose(backend -> rule(at, backend, rows, columns));
    Computed real = at.node().real(x.numbers());
    real = Interpolation.between(at.node(), real, 2, positions(at, rows, rule.delegated()));
    real = Interpolation.between(at.node(), real, 3, positions(at, columns, rule.delegated()));
    return at.apply(rule, real, new Counted(real, Math.scalb((double) x.scale(), -2 * BITS)));
  }

  /** XNNPACK breaks ties upward, and the others away from the code 0. */
  private static Rule rule(IntegerNode at, Backend backend, ResizeAxis rows, ResizeAxis columns) {
    boolean delegated = at.delegates(backend);
    long zero = at.out().zero();
    return new Rule(
        new Derivation(delegated ? "resize, ties upward" : "resize")
            .with(positions(at, rows, delegated))
            .with(positions(at, columns, delegated))
            .with((double) zero),
        0,
        IntegerMeans.each(
            sum ->
                delegated
                    ? FixedPoint.shiftedUp(sum, 2 * BITS)
                    : FixedPoint.shiftedAway(sum + (zero << 2 * BITS), 2 * BITS) - zero),
        delegated);
  }

  private static double[] positions(IntegerNode at, ResizeAxis axis, boolean delegated) {
    int less = axis.mapping() == Mapping.ALIGN_CORNERS && axis.output() > 1 ? 1 : 0;
    int from = axis.input() - less;
    int to = axis.output() - less;
    boolean centres = axis.mapping() == Mapping.HALF_PIXEL;
    if (delegated) {
      float step = (float) from / to;
      float start = centres ? 0.5f * step - 0.5f : 0;
      return at.node()
          .budget
          .doubles(
              axis.output(), i -> Math.scalb(Math.rint(Math.scalb(i * step + start, BITS)), -BITS));
    }
    long one = 1 << (BITS - 1);
    long step = (one * from + to / 2) / to;
    long start = centres ? step / 2 - one / 2 : 0;
    long last = (axis.output() - 1) * step + start;
    if (last >= one * axis.input() || one * axis.input() >= 1 << 30) {
      throw new Refusal("its rounded step takes the reference kernel past the image's end");
    }
    return at.node().budget.doubles(axis.output(), i -> (double) (i * step + start) / one);
  }
}
