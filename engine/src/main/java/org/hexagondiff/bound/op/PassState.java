package org.hexagondiff.bound.op;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.bound.packed.Link;
import org.hexagondiff.bound.packed.Links;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Needed;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.graph.Patch;
import org.hexagondiff.kernel.product.Intervals;
import org.hexagondiff.runtime.RuntimeNoise;
import org.jspecify.annotations.Nullable;

/**
 * What a pass has learnt of the subproblem at hand, with its scratch. Sweeps only read it, so
 * threads may share it.
 */
public final class PassState {
  public final Layout layout;
  public final Range[] ranges;
  public final StageBounds[] stages;

  /** The stages that belong to activations. */
  public final List<ActivationBounds> activations = new ArrayList<>();

  /** The same, by the tensor of either layer. */
  public final ActivationBounds[] activationAt;

  /** The activations that rows may cross in float32, and the same by the first layer's tensor. */
  final List<Link> links = new ArrayList<>();

  public final @Nullable Link[] linkAt;

  /** The same by the dense layers that they read. */
  final @Nullable Link[] linkOver;

  /** The activations to which no noise is added. */
  final List<ActivationBounds> noiseless = new ArrayList<>();

  /** What the operators with tangents keep, by their tensor. */
  final Remainders[] remaindersAt;

  final ProductState[] productAt;
  final SoftmaxOperator.State[] softmaxAt;

  /** Whether the pass is over a single input. */
  public boolean isPoint;

  /** The neurons that get rows in this pass. */
  public Needed needed = Needed.ALL;

  final double gamma;

  /** The operands and the sums of an enclosure. */
  final int[] starts;

  final Intervals in;
  final Intervals out;

  final Patch patch = new Patch();

  private final double largest;
  private boolean fits;

  public PassState(Layout layout) {
    this.layout = layout;
    gamma = layout.gamma;
    largest = Math.min(layout.runtime.largest(), Rounding.LARGEST);
    ranges = new Range[layout.sizes.length];
    Arrays.fill(ranges, new Range(0));
    stages = new StageBounds[layout.stages.size()];
    activationAt = new ActivationBounds[ranges.length];
    remaindersAt = new Remainders[ranges.length];
    productAt = new ProductState[ranges.length];
    softmaxAt = new SoftmaxOperator.State[ranges.length];
    starts = new int[layout.widest];
    in = new Intervals(layout.widest);
    out = new Intervals(layout.widest);

    for (Operator operator : layout.operators) {
      operator.prepare(this);
    }
    linkAt = Links.of(layout.pair, noiseless, ranges, gamma, layout.slots());
    for (Link link : linkAt) {
      if (link != null) {
        links.add(link);
      }
    }
    linkOver = Links.byLayer(links, ranges.length);
  }

  /** Starts a pass over a box. */
  public void start(double[] lower, double[] upper) {
    System.arraycopy(lower, 0, ranges[0].lower, 0, lower.length);
    System.arraycopy(upper, 0, ranges[0].upper, 0, upper.length);
    fits = true;
    isPoint = Arrays.equals(lower, upper);
    for (int k = 0; k < links.size(); k++) {
      links.get(k).forget();
    }
  }

  /** Notes a value that fails the pass unless {@code holds}. */
  void require(boolean holds) {
    fits &= holds;
  }

  /** Notes a size that a value may reach. */
  void reach(double magnitude) {
    fits &= magnitude < largest;
  }

  /** How the pass stands after an operator's ranges. */
  Pass outcome() {
    return fits ? Pass.LINEARIZED : Pass.OVERFLOW;
  }

  /** What a row pays for rounding, per unit of coefficient on a neuron with terms of this size. */
  double slack(RuntimeNoise runtime, double magnitude) {
    double noise = runtime.at(magnitude);
    reach(magnitude + noise);
    return noise + gamma * (magnitude + noise) + Rounding.TINY;
  }

  /** Sets operand {@code k} to an interval, whose weights lie from {@code start} on. */
  void load(int k, int start, double lower, double upper) {
    starts[k] = start;
    in.centre[k] = 0.5 * (lower + upper);
    in.radius[k] = 0.5 * (upper - lower) + Rounding.TINY;
    in.magnitude[k] = Range.magnitude(lower, upper) + Rounding.TINY;
  }
}
