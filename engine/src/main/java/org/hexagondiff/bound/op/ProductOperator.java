package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.FactorBounds;
import org.hexagondiff.bound.stage.ProductSlopes;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitBoundary;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.runtime.RuntimeNoise;

/**
 * Products of two tensors. With {@code u} and {@code v} the factors' deviations from their centres,
 * a tangent leaves out {@code u * v}, and two twins' remainders differ by {@code (u + u') / 2 * (v'
 * - v) + (v + v') / 2 * (u' - u)}: a width times the width of a difference.
 */
final class ProductOperator extends TangentOperator {
  private final Layer.Product[] layers;
  private final RuntimeNoise[] noises;
  private final Stage leftStage;
  private final Stage rightStage;

  ProductOperator(int tensor, Layer.Product layer, Layout layout) {
    super(tensor, layout);
    layers = new Layer.Product[] {layer, (Layer.Product) layout.pair.layer(tensor + sides - 1)};
    noises =
        new RuntimeNoise[] {
          layout.noise(tensor, layer.inner()), layout.noise(tensor + sides - 1, layer.inner())
        };
    leftStage =
        layout.stage(tensor, 0, false, operandPartners(layer.left(), layout), SplitBoundary.CLOSED);
    rightStage =
        layout.stage(
            tensor, 1, false, operandPartners(layer.right(), layout), SplitBoundary.CLOSED);
  }

  private int[] operandPartners(int operand, Layout layout) {
    if (layers[0].isElementwise()) {
      return partners;
    }
    int[] same = new int[layout.pair.layer(operand).size()];
    Arrays.setAll(same, i -> i);
    return same;
  }

  @Override
  double roundings() {
    return super.roundings() + 8.0 * layers[0].inner();
  }

  @Override
  void prepare(PassState state) {
    super.prepare(state);
    state.stages[leftStage.index] = new FactorBounds(leftStage);
    state.stages[rightStage.index] = new FactorBounds(rightStage);
    for (int side = 0; side < sides; side++) {
      state.productAt[tensor + side] = new ProductState(layers[side]);
    }
  }

  @Override
  public Pass enclose(PassState state, Tightener tightener) {
    FactorBounds left = (FactorBounds) state.stages[leftStage.index];
    FactorBounds right = (FactorBounds) state.stages[rightStage.index];
    Pass pass = settle(left, state, tightener);
    pass = pass == Pass.LINEARIZED ? settle(right, state, tightener) : pass;
    if (pass != Pass.LINEARIZED) {
      return pass;
    }
    for (int side = 0; side < sides; side++) {
      ProductState own = state.productAt[tensor + side];
      own.left.read(state.ranges[own.left.tensor]);
      own.right.read(state.ranges[own.right.tensor]);
      for (int output = 0; output < layers[side].size(); output++) {
        linearize(state, side, output);
      }
    }
    if (sides == 2) {
      findDifferences(state, left, right);
    }
    return state.outcome();
  }

  private static Pass settle(FactorBounds bounds, PassState state, Tightener tightener) {
    if (tightener.isRoot()) {
      bounds.chooseBeta(state.ranges);
    }
    Pass pass = tightener.gbounds(bounds);
    return pass == Pass.LINEARIZED && !bounds.settle(state.ranges) ? Pass.EMPTY : pass;
  }

  private void linearize(PassState state, int side, int output) {
    Layer.Product layer = layers[side];
    ProductState own = state.productAt[tensor + side];
    Factor a = own.left;
    Factor b = own.right;
    Range aRange = state.ranges[a.tensor];
    Range bRange = state.ranges[b.tensor];
    double lower = 0;
    double upper = 0;
    double offset = 0;
    double remainder = 0;
    double magnitude = 0;
    double leftAnchor = 0;
    double rightAnchor = 0;
    boolean isZero = state.layout.runtime.isExact();
    int i = layer.firstLeft(output);
    int j = layer.firstRight(output);
    for (int k = 0; k < layer.inner(); k++, i++, j += layer.columns()) {
      double ll = aRange.lower[i] * bRange.lower[j];
      double lu = aRange.lower[i] * bRange.upper[j];
      double ul = aRange.upper[i] * bRange.lower[j];
      double uu = aRange.upper[i] * bRange.upper[j];
      lower += Math.min(Math.min(ll, lu), Math.min(ul, uu));
      upper += Math.max(Math.max(ll, lu), Math.max(ul, uu));
      offset += a.centre[i] * b.centre[j] - a.anchor(i) * b.centre[j] - a.centre[i] * b.anchor(j);
      remainder += a.radius[i] * b.radius[j];
      magnitude += a.magnitude(i) * b.magnitude(j);
      leftAnchor += a.anchor(i) * b.radius[j];
      rightAnchor += a.radius[i] * b.anchor(j);
      isZero &= aRange.isZero(i) || bRange.isZero(j);
    }
    own.leftAnchor[output] = leftAnchor;
    own.rightAnchor[output] = rightAnchor;
    own.planeError[output] = 4 * state.gamma * magnitude + Rounding.TINY;
    // A tangent has three terms for each of the product's.
    double slack = state.slack(noises[side], magnitude) + 3 * state.gamma * magnitude;
    // What is known of the real network need not hold of a runtime's.
    double limit = state.layout.runtime.isExact() ? layer.limit() : Double.POSITIVE_INFINITY;
    Range range = state.ranges[tensor + side];
    range.lower[output] = isZero ? 0 : Math.min(limit, Math.max(-limit, lower - slack));
    range.upper[output] = isZero ? 0 : Math.max(-limit, Math.min(limit, upper + slack));
    boolean pinned = isZero || remainder > limit;
    range.pinned[output] = pinned;
    range.offset[output] = pinned ? 0 : offset;
    range.slack[output] = pinned ? 0 : slack;
    state.remaindersAt[tensor].set(
        side,
        output,
        pinned ? range.lower[output] : -remainder,
        pinned ? range.upper[output] : remainder);
  }

  private void findDifferences(PassState state, FactorBounds left, FactorBounds right) {
    ProductState x = state.productAt[tensor];
    ProductState y = state.productAt[tensor + 1];
    findGaps(left, x.left, y.left, x.leftGap, state.gamma);
    findGaps(right, x.right, y.right, x.rightGap, state.gamma);
    Layer.Product layer = layers[0];
    for (int output = 0; output < partners.length; output++) {
      if (partners[output] == Stage.NONE) {
        continue;
      }
      double size = 0;
      int i = layer.firstLeft(output);
      int j = layer.firstRight(output);
      for (int k = 0; k < layer.inner(); k++, i++, j += layer.columns()) {
        double u = left.beta() * x.left.radius[i] + y.left.radius[leftStage.yNeuron[i]];
        double v = right.beta() * x.right.radius[j] + y.right.radius[rightStage.yNeuron[j]];
        size += 0.5 * (u * x.rightGap[j] + v * x.leftGap[i]);
      }
      boolean pinned =
          state.ranges[tensor].pinned[output] || state.ranges[tensor + 1].pinned[partners[output]];
      state.remaindersAt[tensor].setDifference(
          output, left.beta() * right.beta(), pinned ? Double.POSITIVE_INFINITY : size);
    }
  }

  private static void findGaps(
      FactorBounds bounds, Factor x, Factor y, double[] gaps, double gamma) {
    Gbounds g = bounds.gbounds;
    for (int slot = 0; slot < gaps.length; slot++) {
      if (bounds.stage.paired(slot)) {
        double first = bounds.beta() * x.centre[slot];
        double second = y.centre[bounds.stage.yNeuron[slot]];
        double shift = second - first;
        gaps[slot] =
            Range.magnitude(g.ld[slot] - shift, g.ud[slot] - shift)
                + gamma * (Math.abs(first) + Math.abs(second))
                + Rounding.TINY;
      }
    }
  }

  @Override
  void moveStrips(Rows rows, int side) {
    ProductState own = rows.state.productAt[tensor + side];
    int[] at = rows.strips.at[tensor + side];
    boolean[] pinned = rows.state.ranges[tensor + side].pinned;
    own.walk.toLeft(rows, at, pinned, own.left, own.right.centre);
    own.walk.toRight(rows, at, pinned, own.right, own.left.centre);
    ProductSlopes productSlopes = rows.substitution.productSlopes();
    if (productSlopes != null) {
      McCormickPlanes.substitute(rows, tensor, side, productSlopes);
    }
  }

  @Override
  void findValues(PeakValues peak, int side) {
    ProductState own = peak.state.productAt[tensor + side];
    Strips values = peak.values;
    for (int k = 0; k < peak.coefficients.counts[tensor + side]; k++) {
      int output = peak.coefficients.neurons[tensor + side][k];
      if (!peak.state.ranges[tensor + side].pinned[output]) {
        values.give(
            tensor + side, output, own.walk.fromLeft(peak, output, own.left, own.right.centre));
        values.give(
            tensor + side, output, own.walk.fromRight(peak, output, own.right, own.left.centre));
      }
    }
    McCormickPlanes.descend(peak, tensor, side);
  }

  /** Halving a factor's range halves its share of each remainder. */
  @Override
  void offerSplits(PeakValues peak, int row, SplitChoice choice) {
    for (int side = 0; side < sides; side++) {
      ProductState own = peak.state.productAt[tensor + side];
      Arrays.fill(own.leftGain, 0);
      Arrays.fill(own.rightGain, 0);
      for (int k = 0; k < peak.coefficients.counts[tensor + side]; k++) {
        addGains(peak, side, peak.coefficients.neurons[tensor + side][k], row);
      }
      offer(peak.state.stages[leftStage.index], side, own.left, own.leftGain, choice);
      offer(peak.state.stages[rightStage.index], side, own.right, own.rightGain, choice);
    }
  }

  private void addGains(PeakValues peak, int side, int output, int row) {
    ProductState own = peak.state.productAt[tensor + side];
    int uncancelled = peak.uncancelled[tensor + side][output];
    double alone = Math.abs(peak.coefficients.data[uncancelled + row]);
    double cancelled = Math.abs(peak.coefficients.get(tensor + side, output, row)) - alone;
    int i = layers[side].firstLeft(output);
    int j = layers[side].firstRight(output);
    // The second layer has no gaps of its own, so a difference counts once.
    for (int k = 0; k < layers[side].inner(); k++, i++, j += layers[side].columns()) {
      double u = own.left.radius[i];
      double v = own.right.radius[j];
      own.leftGain[i] += 0.5 * u * (alone * v + cancelled * own.rightGap[j]);
      own.rightGain[j] += 0.5 * v * (alone * u + cancelled * own.leftGap[i]);
    }
  }

  private static void offer(
      StageBounds bounds, int side, Factor factor, double[] gains, SplitChoice choice) {
    Gbounds g = bounds.gbounds;
    for (int i = 0; i < gains.length; i++) {
      int slot = side == 0 ? i : bounds.stage.ySlot[i];
      double lower = side == 0 ? g.lx[slot] : g.ly[slot];
      double upper = side == 0 ? g.ux[slot] : g.uy[slot];
      double point = factor.centre[i];
      if (gains[i] > 0 && lower < point && point < upper) {
        Split.Axis axis = side == 0 ? Split.Axis.X : Split.Axis.Y;
        choice.offer(bounds, slot, axis, point, gains[i], gains[i], upper - lower, 1);
      }
    }
  }
}
