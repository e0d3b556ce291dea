package org.hexagondiff.lowering;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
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
  public Computed of(
      NodeBuilder node, Value input, int[] shape, int[] starts, int[] members, int[] counts) {
    Computed x = this == MAX || this == MIN ? node.ordered(input) : node.real(input);
    return switch (this) {
      case MAX -> x.picked(shape, node.groups.max(x.tensor(), starts, members));
      case MIN -> {
        int negated = node.groups.max(node.scaling.negate(x.tensor()), starts, members);
        yield x.picked(shape, node.scaling.negate(negated));
      }
      case MEAN, SUM -> sums(node, x, starts, members, counts).reshaped(shape);
      case L1 -> SUM.of(node, node.activated(x, Rectifier.ABS), shape, starts, members, counts);
      case L2 -> Powers.of(node, SUM_SQUARE.of(node, x, shape, starts, members, counts), 0.5);
      case SUM_SQUARE -> SUM.of(node, Powers.of(node, x, 2), shape, starts, members, counts);
      case LOG_SUM ->
          node.activated(SUM.of(node, x, shape, starts, members, counts), Activations.LOG);
      case LOG_SUM_EXP ->
          x.next(node.groups.reduce(x.tensor(), starts, members, Activations.SOFTPLUS))
              .reshaped(shape);
      case PRODUCT -> products(node, x, members, counts.length, 0, counts[0]).reshaped(shape);
    };
  }

  private Computed sums(NodeBuilder node, Computed x, int[] starts, int[] members, int[] counts) {
    SparseRows rows = new SparseRows(node.budget, counts.length, starts[counts.length]);
    boolean exact = true;
    for (int g = 0; g < counts.length; g++) {
      int divisor = this == MEAN ? counts[g] : 1;
      exact &= Integer.bitCount(divisor) == 1;
      for (int k = starts[g]; k < starts[g + 1]; k++) {
        rows.term(members[k], 1.0 / divisor);
      }
      rows.endRow(0);
    }
    // The rounded reciprocal of an int tells which int it was, so one derivation serves every mean.
    String derivation = exact ? "" : "mean";
    return x.next(node.graph.add(node.name, rows.over(x.tensor()), derivation));
  }

  /** The product of the members {@code from} up to {@code to} in each of some equal groups. */
  private static Computed products(
      NodeBuilder node, Computed x, int[] members, int groups, int from, int to) {
    if (to - from == 1) {
      int[] sources = node.budget.ints(groups, g -> members[g * (members.length / groups) + from]);
      return node.real(node.selected(x, new int[] {groups}, sources));
    }
    int middle = (from + to) >>> 1;
    Computed head = products(node, x, members, groups, from, middle);
    return node.real(node.times(head, products(node, x, members, groups, middle, to)));
  }

  /** Reduces the listed axes, which stay with length 1 if asked. */
  public Value over(NodeBuilder node, Value x, int[] axes, boolean keep) {
    if (x.size() == 0) {
      throw new Refusal("its input is empty");
    }
    boolean[] reduced = Shapes.marked(axes, x.rank());
    int[] order = Arrays.copyOf(Shapes.without(Shapes.range(x.rank()), reduced), x.rank());
    int[] kept = x.shape().clone();
    for (int a = 0, next = x.rank() - axes.length; a < kept.length; a++) {
      if (reduced[a]) {
        order[next++] = a;
        kept[a] = 1;
      }
    }
    int groups = Shapes.size(kept);
    int[] starts = node.budget.ints(groups + 1L);
    int[] counts = node.budget.ints(groups);
    Arrays.fill(counts, x.size() / groups);
    for (int g = 0; g < groups; g++) {
      starts[g + 1] = starts[g] + counts[g];
    }
    int[] members = new Indexing(node.budget, x.shape(), order).sources();
    int[] shape = keep ? kept : Shapes.without(kept, reduced);
    if (x instanceof Constant constant && (this == MAX || this == MIN)) {
      return extremes(node, constant, this == MAX ? 1 : -1, shape, members);
    }
    return of(node, x, shape, starts, members, counts);
  }

  /** Picking is exact, which the graph's {@code a + relu(b - a)} need not be. */
  private static Constant extremes(
      NodeBuilder node, Constant x, int sign, int[] shape, int[] members) {
    int[] chosen = node.budget.ints(Shapes.size(shape));
    int length = members.length / chosen.length;
    for (int k = 0; k < members.length; k++) {
      if (k % length == 0 || sign * x.at(members[k]) > sign * x.at(chosen[k / length])) {
        chosen[k / length] = members[k];
      }
    }
    Constant picked = x.selected(node.budget, shape, chosen);
    // The rounded extreme need not be the real one, so the derivation names all that took part.
    String derivation =
        x.isExact()
            ? ""
            : new Derivation("extremes")
                .with(x.derivation())
                .with(members)
                .with(sign, length)
                .finish();
    return new Constant(x.type(), shape, picked.values(), x.roundings(), derivation, x.drift());
  }
}
