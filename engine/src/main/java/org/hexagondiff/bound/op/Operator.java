package org.hexagondiff.bound.op;

import org.hexagondiff.bound.stage.SplitChoice;

/**
 * How one layer, or two twins, are bounded. An operator is immutable and shared between threads:
 * what a pass learns is kept in its {@link PassState}.
 */
public abstract class Operator {
  /** How much interval arithmetic knows of a tensor. */
  enum Spread {
    /** Its neurons vary independently, as inputs do that are only scaled or moved. */
    INDEPENDENT,
    /** Intervals give its true ranges, or such as rows could not narrow. */
    EXACT,
    LOOSE
  }

  /** The tensor that it computes. A twin's second layer has the next. */
  public final int tensor;

  Operator(int tensor) {
    this.tensor = tensor;
  }

  /** The terms that it may add to a row's constant, beyond four for each neuron. */
  abstract double roundings();

  /** The longest list that it makes, if that can be longer than a tensor. */
  int scratch() {
    return 0;
  }

  /** Loose is always sound. */
  Spread spread(Layout layout) {
    return Spread.LOOSE;
  }

  /** Makes the ranges of its tensors and the bounds of its stages. */
  abstract void prepare(PassState state);

  /** Finds its ranges and linearizes it, once the operators before it are done. */
  public abstract Pass enclose(PassState state, Tightener tightener);

  /** Moves the rows' coefficients to the tensors that it reads. */
  abstract void substitute(Rows rows);

  /** Computes what its relaxation makes of the point at which each row is largest. */
  abstract void evaluate(PeakValues peak);

  /**
   * Offers the splits that would lower a row's bound. There are none where rows pass exactly, nor
   * at a softmax, whose deviations change their meaning with each pass.
   */
  void offerSplits(PeakValues peak, int row, SplitChoice choice) {}
}
