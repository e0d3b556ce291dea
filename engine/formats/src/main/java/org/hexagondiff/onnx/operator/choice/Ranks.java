package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * Ranks scores along the last axis, which has at least two: each gets the number of those that beat
 * it. Every two scores meet in one step, so a rank is as narrow as their order is known.
 *
 * @param largest whether the larger score wins
 */
public record Ranks(Reals reals, Value scores, boolean largest) {
  /** The ranks, where the lower index wins a tie or, if not {@code earlier}, the higher. */
  public Computed ofAll(boolean earlier) {
    NodeCall call = reals.call();
    // A margin settles the ties of whole numbers.
    double handicap = scores.type().isFloating() ? 0 : earlier ? 0.5 : -0.5;
    Computed won =
        call.activated(
            leads(scores, largest, handicap),
            earlier ? Activations.STEP_FROM : Activations.STEP_ABOVE);
    int length = length();
    SparseRows rows = new SparseRows(call.budget, scores.size(), 2L * won.size());
    for (int j = 0; j < scores.size(); j++) {
      int own = j % length;
      for (int other = 0; other < length; other++) {
        rows.term(duel(j / length, own, other), other < own ? 1 : -1);
      }
      rows.endRow(length - 1 - own);
    }
    return reals.tensor(call.graph.add(call.name, rows.over(won.tensor())), scores.shape());
  }

  /**
   * The ranks in one row, counting only the scores that are {@code present}. The lower of two
   * {@code places} wins a tie. A score that is absent ranks at the row's length or beyond.
   */
  public Value ofSome(Value present, Value places) {
    NodeCall call = reals.call();
    int length = length();
    Value order = leads(scores, largest, 0);
    order =
        scores.type().isFloating()
            ? reals.times(
                call.activated(call.real(order), Activations.SIGN), Constant.scalar(length))
            : reals.times(order, Constant.scalar(length));
    Computed won = reals.above(reals.plus(order, leads(places, false, 0)), 0.5);
    SparseRows rows =
        new SparseRows(call.budget, Shapes.size(new int[] {length, length}), 2L * won.size());
    for (int own = 0; own < length; own++) {
      for (int other = 0; other < length; other++) {
        rows.term(duel(0, own, other), other < own ? 1 : -1);
        rows.endRow(other > own ? 1 : 0);
      }
    }
    Value beaten = reals.tensor(call.graph.add(call.name, rows.over(won.tensor())), length, length);
    Value counted = reals.above(reals.plus(beaten, present), 1.5);
    Value penalty = reals.times(reals.minus(Constant.scalar(1), present), Constant.scalar(length));
    return reals.plus(reals.total(counted, 1).reshaped(length), penalty);
  }

  private int length() {
    return scores.shape()[scores.rank() - 1];
  }

  /** Where two members of a row meet; -1 if they are one. */
  private int duel(int row, int a, int b) {
    long later = Math.max(a, b);
    long before = (long) row * length() * (length() - 1) / 2;
    return a == b ? -1 : (int) (before + later * (later - 1) / 2 + Math.min(a, b));
  }

  /** By how much the earlier member of each duel is ahead. */
  private Computed leads(Value x, boolean larger, double handicap) {
    NodeCall call = reals.call();
    int length = length();
    int count = Shapes.size(new int[] {x.size(), length - 1}) / 2;
    int[] earlier = call.budget.ints(count);
    int[] later = call.budget.ints(count);
    for (int j = 0, duel = 0; j < x.size(); j++) {
      for (int i = j - j % length; i < j; i++, duel++) {
        earlier[duel] = i;
        later[duel] = j;
      }
    }
    int input = call.real(reals.of(x)).tensor();
    return reals.tensor(
        call.groups.differences(
            input, larger ? earlier : later, larger ? later : earlier, handicap),
        count);
  }
}
