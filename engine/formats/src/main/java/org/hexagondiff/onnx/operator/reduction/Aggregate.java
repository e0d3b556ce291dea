package org.hexagondiff.onnx.operator.reduction;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.arithmetic.Powers;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Value;

/** What pooling and reduction do with each group of neurons. */
public enum Aggregate {
  MAX,
  MIN,
  MEAN,
  SUM,
  L1,
  L2,
  SUM_SQUARE,
  LOG_SUM,
  LOG_SUM_EXP,
  PRODUCT;

  /**
   * Group {@code g} is {@code members[starts[g]]} up to the next start. Its mean is its sum over
   * {@code counts[g]}.
   */
  Computed of(NodeCall call, Value input, int[] shape, int[] starts, int[] members, int[] counts) {
    GraphBuilder graph = call.graph;
    Computed x = this == MAX || this == MIN ? call.ordered(input) : call.real(input);
    return switch (this) {
      case MAX -> x.picked(shape, graph.max(call.name, x.tensor(), starts, members));
      case MIN -> {
        int negated = graph.max(call.name, graph.negate(call.name, x.tensor()), starts, members);
        yield x.picked(shape, graph.negate(call.name, negated));
      }
      case MEAN, SUM -> sums(call, x, starts, members, counts).reshaped(shape);
      case L1 -> SUM.of(call, call.activated(x, Rectifier.ABS), shape, starts, members, counts);
      case L2 -> Powers.of(call, SUM_SQUARE.of(call, x, shape, starts, members, counts), 0.5);
      case SUM_SQUARE -> SUM.of(call, Powers.of(call, x, 2), shape, starts, members, counts);
      case LOG_SUM ->
          call.activated(SUM.of(call, x, shape, starts, members, counts), Activations.LOG);
      case LOG_SUM_EXP ->
          x.next(graph.logSumExp(call.name, x.tensor(), starts, members, Activations.SOFTPLUS))
              .reshaped(shape);
      case PRODUCT -> products(call, x, members, counts.length, 0, counts[0]).reshaped(shape);
    };
  }

  private Computed sums(NodeCall call, Computed x, int[] starts, int[] members, int[] counts) {
    SparseRows rows = new SparseRows(call.budget, counts.length, starts[counts.length]);
    boolean exact = true;
    for (int g = 0; g < counts.length; g++) {
      int divisor = this == MEAN ? counts[g] : 1;
      exact &= Integer.bitCount(divisor) == 1;
      for (int k = starts[g]; k < starts[g + 1]; k++) {
        rows.term(members[k], 1.0 / divisor);
      }
      rows.endRow(0);
    }
    // The rounded reciprocal of an int tells which int it was, so one recipe serves every mean.
    String recipe = exact ? "" : "mean";
    return x.next(call.graph.add(call.name, rows.over(x.tensor()), recipe));
  }

  /** The product of the members {@code from} up to {@code to} in each of some equal groups. */
  private static Computed products(
      NodeCall call, Computed x, int[] members, int groups, int from, int to) {
    if (to - from == 1) {
      int[] sources = call.budget.ints(groups);
      Arrays.setAll(sources, g -> members[g * (members.length / groups) + from]);
      return call.real(call.selected(x, new int[] {groups}, sources));
    }
    int middle = (from + to) >>> 1;
    Computed head = products(call, x, members, groups, from, middle);
    return call.real(
        Binary.of(call, Folding.MULTIPLY, head, products(call, x, members, groups, middle, to)));
  }
}
