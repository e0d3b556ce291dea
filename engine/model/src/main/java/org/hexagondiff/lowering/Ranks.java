package org.hexagondiff.lowering;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * Ranks scores along the last axis, which has at least two: each gets the number of those that come
 * before it. Every two scores are compared in one step, so a rank is as narrow as their order is
 * known.
 *
 * @param largest whether the larger score comes first
 */
public record Ranks(Reals reals, Value scores, boolean largest) {
  /**
   * The ranks, where the lower index comes first in a tie or, if not {@code earlier}, the higher.
   */
  public Computed ofAll(boolean earlier) {
    // A margin settles the ties of whole numbers.
    double margin = scores.type().isFloating() ? 0 : earlier ? 0.5 : -0.5;
    Computed ahead =
        reals.activated(
            differences(scores, largest, margin),
            earlier ? Activations.STEP_FROM : Activations.STEP_ABOVE);
    int length = length();
    SparseRows rows = new SparseRows(reals.budget, scores.size(), 2L * ahead.size());
    for (int j = 0; j < scores.size(); j++) {
      int own = j % length;
      for (int other = 0; other < length; other++) {
        rows.term(pair(j / length, own, other), other < own ? 1 : -1);
      }
      rows.endRow(length - 1 - own);
    }
    return reals.tensor(reals.graph.add(reals.name, rows.over(ahead.tensor())), scores.shape());
  }

  /**
   * The ranks in one row, counting only the scores that are {@code present}. The lower of two
   * {@code places} comes first in a tie. A score that is absent ranks at the row's length or
   * beyond.
   */
  public Value ofSome(Value present, Value places) {
    int length = length();
    Value order = differences(scores, largest, 0);
    order =
        scores.type().isFloating()
            ? reals.times(
                reals.activated(reals.real(order), Activations.SIGN), Constant.scalar(length))
            : reals.times(order, Constant.scalar(length));
    Computed ahead = reals.above(reals.plus(order, differences(places, false, 0)), 0.5);
    SparseRows rows =
        new SparseRows(reals.budget, Shapes.size(new int[] {length, length}), 2L * ahead.size());
    for (int own = 0; own < length; own++) {
      for (int other = 0; other < length; other++) {
        rows.term(pair(0, own, other), other < own ? 1 : -1);
        rows.endRow(other > own ? 1 : 0);
      }
    }
    Value behind =
        reals.tensor(reals.graph.add(reals.name, rows.over(ahead.tensor())), length, length);
    Value counted = reals.above(reals.plus(behind, present), 1.5);
    Value penalty = reals.times(reals.minus(Constant.scalar(1), present), Constant.scalar(length));
    return reals.plus(reals.total(counted, 1).reshaped(length), penalty);
  }

  private int length() {
    return scores.shape()[scores.rank() - 1];
  }

  /** The place of a pair of members of a row; -1 if they are one. */
  private int pair(int row, int a, int b) {
    long later = Math.max(a, b);
    long before = (long) row * length() * (length() - 1) / 2;
    return a == b ? -1 : (int) (before + later * (later - 1) / 2 + Math.min(a, b));
  }

  /** By how much the earlier member of each pair is ahead. */
  private Computed differences(Value x, boolean larger, double margin) {
    int length = length();
    int count = Shapes.size(new int[] {x.size(), length - 1}) / 2;
    int[] earlier = reals.budget.ints(count);
    int[] later = reals.budget.ints(count);
    for (int j = 0, pair = 0; j < x.size(); j++) {
      for (int i = j - j % length; i < j; i++, pair++) {
        earlier[pair] = i;
        later[pair] = j;
      }
    }
    int input = reals.real(reals.of(x)).tensor();
    return reals.tensor(
        reals.groups.differences(input, larger ? earlier : later, larger ? later : earlier, margin),
        count);
  }
}
