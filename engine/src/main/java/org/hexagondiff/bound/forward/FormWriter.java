package org.hexagondiff.bound.forward;

import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;

/**
 * Builds one tensor's forms term by term: the centres and remainders at once, and the coefficients
 * through a {@link Combination}. The remainders pay for the rounding of all three.
 */
final class FormWriter {
  /** A gap that is no larger than this share of its neuron stays in the remainder. */
  private static final double NEGLIGIBLE = 0x1p-40;

  /** Remainders become symbols once they are this share of the values, plus this of the radii. */
  private static final double OF_SIZE = 0x1p-24;

  private static final double OF_RADIUS = 0x1p-14;

  static final int NO_SYMBOL = -1;

  final Combination combination;
  AffineForms out;
  Range range;

  /** The relative error of one of the tensor's sums. */
  double unit;

  /** Whether the range's slack holds noise, and not just the rounding of rows. */
  boolean noisy;

  private final PassState state;
  private final Schedule schedule;
  private final AffineForms[] stores;

  FormWriter(PassState state, Schedule schedule, AffineForms[] stores) {
    this.state = state;
    this.schedule = schedule;
    this.stores = stores;
    combination = new Combination(stores);
    out = stores[0];
    range = state.ranges[0];
  }

  AffineForms forms(int tensor) {
    return stores[schedule.store[tensor]];
  }

  /** Starts a tensor whose neurons have up to so many terms, and returns its cells. */
  Cells start(int tensor, int terms) {
    out = forms(tensor);
    range = state.ranges[tensor];
    noisy = !state.layout.runtime.isExact();
    unit = Rounding.sum(terms);
    combination.start(out, schedule.cells[tensor]);
    return out.cells;
  }

  /** Starts a neuron at a constant, give or take so much and its noise. */
  void begin(int neuron, double constant, double error) {
    double noise = error + (noisy ? range.slack[neuron] : 0);
    out.set(neuron, constant, noise + unit * (Math.abs(constant) + noise) + Rounding.TINY);
  }

  /** Leaves a neuron at its range. */
  void skip(int neuron) {
    out.setInterval(neuron, range);
  }

  /** Adds a multiple of an earlier neuron. */
  void add(int neuron, double weight, int tensor, int source) {
    int store = schedule.store[tensor];
    AffineForms from = stores[store];
    if (!from.isZero(source)) {
      out.centre[neuron] += weight * from.centre[source];
      out.remainder[neuron] += Math.abs(weight) * error(from, source);
      combination.term(neuron, weight, store, source);
    }
  }

  /** What an earlier neuron adds to a remainder, for each unit of its weight. */
  double error(AffineForms from, int source) {
    return from.remainder[source] + unit * from.size(source) + Rounding.TINY;
  }

  /** Lets a neuron move by a gap of its own, and returns the symbol for that if it gets one. */
  int addGap(int neuron, double gap) {
    if (!(gap > NEGLIGIBLE * range.magnitude(neuron))) {
      out.remainder[neuron] += gap + unit * gap;
      return NO_SYMBOL;
    }
    int symbol = combination.newSymbol();
    combination.fresh(neuron, symbol, gap);
    return symbol;
  }

  /** Turns a finished neuron's remainder into a symbol, which later layers can cancel. */
  int promote(int neuron) {
    double remainder = out.remainder[neuron];
    out.remainder[neuron] = 0;
    return remainder == 0 ? NO_SYMBOL : addGap(neuron, remainder);
  }

  /**
   * Whether remainders of this sum are about to matter, beside those of the sizes and radii. They
   * grow severalfold with each layer, whereas a symbol costs a multiplication with each weight.
   */
  static boolean isDue(double remainders, double sizes, double radii) {
    return remainders > OF_SIZE * sizes + OF_RADIUS * radii;
  }
}
