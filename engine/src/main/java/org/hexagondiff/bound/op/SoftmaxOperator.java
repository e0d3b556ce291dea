package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.runtime.RuntimeModel;

/**
 * Softmax along an axis. In the terms of {@link SoftmaxState}, a tangent is {@code w * (1 + v)},
 * which leaves out {@code w * g} with {@code g = exp(v) / (1 + s) - 1 - v}.
 */
final class SoftmaxOperator extends TangentOperator {
  /** A difference this much narrower than a score's range gives the second's from the first's. */
  private static final double NARROW = 0.05;

  private final Layer.Softmax[] layers;
  private final int[] starts;
  private final int longest;
  private final RuntimeModel runtime;

  /** What a pass keeps: both tangents, and the range of the difference of two centred scores. */
  record State(SoftmaxState[] sides, FormQueue queue, double[] least, double[] most) {}

  SoftmaxOperator(int tensor, Layer.Softmax layer, Layout layout) {
    super(tensor, layout);
    layers = new Layer.Softmax[] {layer, (Layer.Softmax) layout.pair.layer(tensor + sides - 1)};
    starts = layer.starts();
    int most = 0;
    for (int group = 0; group + 1 < starts.length; group++) {
      most = Math.max(most, starts[group + 1] - starts[group]);
    }
    longest = most;
    runtime = layout.runtime(tensor);
  }

  /** A weight is a quotient by a sum. */
  @Override
  double roundings() {
    return super.roundings() + 8.0 * (longest + 8);
  }

  /** Its centred scores have had rows. */
  @Override
  Spread spread(Layout layout) {
    return Spread.EXACT;
  }

  @Override
  void prepare(PassState state) {
    super.prepare(state);
    SoftmaxState[] tangents = new SoftmaxState[sides];
    Arrays.setAll(tangents, side -> new SoftmaxState(layers[side], state.gamma));
    state.softmaxAt[tensor] =
        new State(
            tangents,
            new FormQueue(state.layout.block, 2 * (longest + 1), partners.length),
            new double[partners.length],
            new double[partners.length]);
  }

  @Override
  public Pass enclose(PassState state, Tightener tightener) {
    State own = state.softmaxAt[tensor];
    for (SoftmaxState tangent : own.sides) {
      tangent.centre(state.ranges[tangent.input]);
    }
    SoftmaxState x = own.sides[0];
    findRanges(state, tightener, 1, 0, x.lower, x.upper);
    if (sides == 2) {
      findRanges(state, tightener, -1, 1, own.least, own.most);
      findRanges(state, tightener, 0, 1, own.sides[1].lower, own.sides[1].upper);
    }
    for (int side = 0; side < sides; side++) {
      own.sides[side].subtractShifts();
      for (int group = 0; group + 1 < starts.length; group++) {
        linearize(state, side, group);
      }
    }
    for (int group = 0; sides == 2 && group + 1 < starts.length; group++) {
      findDifferences(state, group);
    }
    return state.outcome();
  }

  /** Bounds these multiples of the two layers' centred scores. */
  private void findRanges(
      PassState state, Tightener tightener, int first, int second, double[] lower, double[] upper) {
    State own = state.softmaxAt[tensor];
    SoftmaxState x = own.sides[0];
    for (int group = 0; group + 1 < starts.length; group++) {
      for (int j = starts[group]; j < starts[group + 1]; j++) {
        if (!state.needed.has(tensor, j) && !state.needed.has(tensor + sides - 1, j)) {
          lower[j] = Double.NEGATIVE_INFINITY;
          upper[j] = Double.POSITIVE_INFINITY;
          continue;
        }
        if (first == 0 && own.most[j] - own.least[j] < NARROW * (x.upper[j] - x.lower[j])) {
          lower[j] = Math.nextDown(x.lower[j] + own.least[j]);
          upper[j] = Math.nextUp(x.upper[j] + own.most[j]);
          continue;
        }
        Form form = own.queue.next(j);
        if (first != 0) {
          x.addCentred(form, first, group, j);
        }
        if (second != 0) {
          own.sides[1].addCentred(form, second, group, j);
        }
        if (own.queue.isFull()) {
          own.queue.flush(tightener, lower, upper);
        }
      }
    }
    own.queue.flush(tightener, lower, upper);
  }

  private void linearize(PassState state, int side, int group) {
    SoftmaxState tangent = state.softmaxAt[tensor].sides[side];
    Range scores = state.ranges[tangent.input];
    Range range = state.ranges[tensor + side];
    tangent.enclose(group, range);
    double meanSize = 0;
    for (int j = starts[group]; j < starts[group + 1]; j++) {
      meanSize += tangent.weights[j] * scores.magnitude(j);
    }
    double noise = runtime.softmax(starts[group + 1] - starts[group]);
    // The least of g over all v.
    double dip = Math.log1p(tangent.excess[group]);
    for (int j = starts[group]; j < starts[group + 1]; j++) {
      double weight = tangent.weights[j];
      double lower = -weight * dip;
      double upper = weight * tangent.curvature[j];
      boolean pinned = !(upper - lower < range.upper[j] - range.lower[j]);
      state.remaindersAt[tensor].set(
          side, j, pinned ? range.lower[j] : lower, pinned ? range.upper[j] : upper);
      double terms = weight * (1 + tangent.shiftSize[j] + scores.magnitude(j) + meanSize);
      range.pinned[j] = pinned;
      range.offset[j] = pinned ? 0 : weight * (1 - tangent.shift[j]);
      range.slack[j] = noise + state.gamma * (noise + (pinned ? 0 : terms)) + Rounding.TINY;
      range.lower[j] = Math.max(0, range.lower[j] - noise);
      range.upper[j] += noise;
    }
  }

  /** {@code w' * g' - w * g = w' * (g' - g) + (w' - w) * g}, with the mean value theorem for g. */
  private void findDifferences(PassState state, int group) {
    State own = state.softmaxAt[tensor];
    SoftmaxState x = own.sides[0];
    SoftmaxState y = own.sides[1];
    double gamma = state.gamma;
    double excessGap = 0;
    for (int j = starts[group]; j < starts[group + 1]; j++) {
      double slope = Range.magnitude(Math.expm1(lowest(own, j)), Math.expm1(highest(own, j)));
      excessGap +=
          y.weights[j] * slope * gap(own, j, gamma) + weightGap(own, j, gamma) * x.curvature[j];
    }
    double excess = Math.max(x.excess[group], y.excess[group]);
    double dip = Math.log1p(x.excess[group]);
    for (int j = starts[group]; j < starts[group + 1]; j++) {
      double top = Math.exp(highest(own, j));
      double slope =
          Math.max(top - 1, 1 - Math.exp(lowest(own, j)) / (1 + excess)) + gamma * (1 + top);
      double size =
          y.weights[j] * (slope * gap(own, j, gamma) + top * excessGap)
              + weightGap(own, j, gamma) * Math.max(x.curvature[j], dip);
      boolean pinned = state.ranges[tensor].pinned[j] || state.ranges[tensor + 1].pinned[j];
      state.remaindersAt[tensor].setDifference(j, 1, pinned ? Double.POSITIVE_INFINITY : size);
    }
  }

  private static double lowest(State own, int j) {
    return Math.min(own.sides[0].lower[j], own.sides[1].lower[j]);
  }

  private static double highest(State own, int j) {
    return Math.max(own.sides[0].upper[j], own.sides[1].upper[j]);
  }

  /** How far the two deviations of a score may be apart. */
  private static double gap(State own, int j, double gamma) {
    SoftmaxState x = own.sides[0];
    SoftmaxState y = own.sides[1];
    double shift = y.shift[j] - x.shift[j];
    return Range.magnitude(own.least[j] - shift, own.most[j] - shift)
        + gamma * (x.shiftSize[j] + y.shiftSize[j]);
  }

  private static double weightGap(State own, int j, double gamma) {
    double first = own.sides[0].weights[j];
    double second = own.sides[1].weights[j];
    return Math.abs(second - first) + gamma * (first + second);
  }

  @Override
  void moveStrips(Rows rows, int side) {
    Strips strips = rows.strips;
    SoftmaxState tangent = rows.state.softmaxAt[tensor].sides[side];
    boolean[] pinned = rows.state.ranges[tensor + side].pinned;
    int[] at = strips.at[tensor + side];
    for (int group = 0; group + 1 < starts.length; group++) {
      int mean = Strips.ABSENT;
      for (int j = starts[group]; j < starts[group + 1]; j++) {
        if (at[j] != Strips.ABSENT && !pinned[j]) {
          strips.add(tangent.input, j, tangent.weights[j], at[j]);
          mean = accumulate(strips, mean, tangent.weights[j], at[j]);
        }
      }
      for (int j = starts[group]; mean != Strips.ABSENT && j < starts[group + 1]; j++) {
        strips.add(tangent.input, j, -tangent.weights[j], mean);
        rows.work += 8L * strips.lanes;
      }
    }
  }

  /** Adds a multiple of a strip to a sum, which is new if it was absent. */
  private static int accumulate(Strips strips, int sum, double weight, int start) {
    if (sum != Strips.ABSENT) {
      Kernels.products().addScaled(strips.data, start, weight, sum, strips.lanes);
      return sum;
    }
    int fresh = strips.allocate(1);
    Kernels.products().scale(strips.data, start, weight, fresh, strips.lanes);
    return fresh;
  }

  @Override
  void findValues(PeakValues peak, int side) {
    Strips values = peak.values;
    SoftmaxState tangent = peak.state.softmaxAt[tensor].sides[side];
    boolean[] pinned = peak.state.ranges[tensor + side].pinned;
    int[] scores = values.at[tangent.input];
    for (int group = 0; group + 1 < starts.length; group++) {
      int mean = Strips.ABSENT;
      for (int j = starts[group]; j < starts[group + 1]; j++) {
        if (scores[j] != Strips.ABSENT) {
          mean = accumulate(values, mean, tangent.weights[j], scores[j]);
        }
      }
      for (int j = starts[group]; mean != Strips.ABSENT && j < starts[group + 1]; j++) {
        if (peak.coefficients.at[tensor + side][j] != Strips.ABSENT && !pinned[j]) {
          peak.add(tensor + side, j, tangent.weights[j], tangent.input, j);
          values.add(tensor + side, j, -tangent.weights[j], mean);
        }
      }
    }
  }
}
