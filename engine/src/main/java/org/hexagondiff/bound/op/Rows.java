package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.packed.Link;
import org.hexagondiff.bound.packed.PackedRows;
import org.hexagondiff.bound.rows.Clip;
import org.hexagondiff.bound.rows.Cuts;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.FixedSubstitution;
import org.hexagondiff.bound.stage.HexagonSteps;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.Substitution;
import org.hexagondiff.kernel.Kernels;
import org.jspecify.annotations.Nullable;

/** Back-substitution: takes a block of linear forms to the input, and bounds each from above. */
public final class Rows {
  public final Strips strips;
  public final Cuts cuts;
  final PassState state;
  final double[] constants;
  final ConvolutionRows convolutions;
  final LoneRow lone;
  final HexagonSteps steps;
  final Operands operands;

  /**
   * Per neuron with {@link Remainders}, the strip of the coefficient that they left uncancelled.
   */
  final int[][] uncancelled;

  /** Per neuron of the product at hand, a strip for each factor's {@link McCormickPlanes}. */
  final int[] leftPlane;

  final int[] rightPlane;

  /** How the sweep in progress passes activations. */
  Substitution substitution;

  long work;

  private final Substitution fixed;
  private final Range[] ranges;
  private final PackedRows packed;
  private int highest;

  /** Whether the last block reached the input in float32, and so has no strips in doubles. */
  private boolean stillPacked;

  public Rows(PassState state) {
    this.state = state;
    Layout layout = state.layout;
    ranges = state.ranges;
    strips = new Strips(layout.sizes);
    operands = new Operands(layout.widest);
    convolutions = new ConvolutionRows(layout.widest, operands);
    lone = new LoneRow(layout.widest);
    steps = new HexagonSteps(layout.widest);
    fixed = new FixedSubstitution(layout.widest, steps);
    substitution = fixed;
    packed = new PackedRows(state.links, layout.gamma);
    cuts = new Cuts(ranges[0], layout.gamma);
    constants = new double[layout.block];
    uncancelled = new int[ranges.length][];
    int longest = 0;
    for (int t = 0; t < ranges.length; t++) {
      uncancelled[t] = new int[state.remaindersAt[t] == null ? 0 : layout.sizes[t]];
      longest = Math.max(longest, uncancelled[t].length);
    }
    leftPlane = new int[longest];
    rightPlane = new int[longest];
  }

  /** Roughly the multiplications made so far, as a clock that is the same in every run. */
  public long work() {
    return work + packed.work() + cuts.work();
  }

  /** Starts a block of this many rows, all zero. */
  public void clear(int rows) {
    strips.clear(rows);
    Arrays.fill(constants, 0);
    highest = 0;
    stillPacked = false;
  }

  /** Adds a multiple of a form to a row. */
  public void add(int row, double factor, Form form) {
    double magnitude = Math.abs(factor * form.constant);
    for (int k = 0; k < form.terms; k++) {
      int tensor = form.tensors[k];
      double coefficient = factor * form.coefficients[k];
      int start = strips.claim(tensor, form.neurons[k]);
      strips.data[start + row] += coefficient;
      magnitude += Math.abs(coefficient) * ranges[tensor].magnitude(form.neurons[k]);
      highest = Math.max(highest, tensor);
    }
    constants[row] += factor * form.constant + state.gamma * magnitude;
  }

  /**
   * The cheap pass: a {@link #sweep(Substitution)} in which all rows share their relaxations.
   *
   * @param packs whether the rows may cross dense layers in float32, for a slightly looser bound
   */
  public void sweep(boolean packs) {
    substitution = fixed;
    Operator[] operators = state.layout.operators;
    boolean tries = packs;
    for (int k = state.layout.operatorAt[highest]; k >= 0; k--) {
      Link link = tries ? state.linkAt[operators[k].tensor] : null;
      if (link != null && startAt(operators[k].tensor)) {
        if (packed.sweep(link, strips, constants)) {
          resume(link.base);
          return;
        }
        tries = false;
      }
      operators[k].substitute(this);
    }
  }

  /** Substitutes every layer. The strips of the input are then the rows' slopes over the box. */
  public void sweep(Substitution chosen) {
    substitution = chosen;
    substituteFrom(highest);
  }

  private void substituteFrom(int tensor) {
    Operator[] operators = state.layout.operators;
    for (int k = state.layout.operatorAt[tensor]; k >= 0; k--) {
      operators[k].substitute(this);
    }
  }

  /** Whether the rows have reached an activation, and nothing before it. */
  private boolean startAt(int tensor) {
    for (int earlier = 0; earlier < tensor; earlier++) {
      if (strips.counts[earlier] > 0) {
        return false;
      }
    }
    int second = state.activationAt[tensor].yTensor;
    return strips.counts[tensor] > 0 || (second != Stage.NONE && strips.counts[second] > 0);
  }

  /**
   * The cheap pass for rows that start at a link, unless float32 is too coarse for them.
   *
   * @param sides each twice a slot, plus one for an upper side
   */
  public boolean sweepPacked(Link link, Split.Axis axis, int[] sides, int from, int count) {
    if (!packed.sweep(link, axis, sides, from, count)) {
      return false;
    }
    if (link.base == 0 && cuts.isEmpty()) {
      stillPacked = true;
      packed.turnLines(link, sides, from);
    } else {
      clear(count);
      substitution = fixed;
      resume(link.base);
    }
    return true;
  }

  private void resume(int base) {
    packed.handOver(strips, base, constants);
    substituteFrom(base);
  }

  /** Adds to each input the sizes of the swept rows' slopes on it, with a weight for each row. */
  public void addSlopes(double[] weights, double[] sums) {
    if (stillPacked) {
      packed.addSlopes(weights, sums);
      return;
    }
    for (int k = 0; k < strips.counts[0]; k++) {
      for (int row = 0; row < strips.rows; row++) {
        sums[strips.neurons[0][k]] +=
            weights[row] * Math.abs(strips.data[strips.starts[0][k] + row]);
      }
    }
  }

  /** An upper bound on a row after {@link #sweep}; infinite if the arithmetic overflowed. */
  public double bound(int row) {
    return stillPacked ? packed.bound(row) : cuts.tighten(strips, row, boundOverBox(row));
  }

  /** Makes a swept row a cut, and returns false if it is negative all over the box. */
  public boolean cut(int row) {
    double bound = boundOverBox(row);
    cuts.add(strips, row, bound);
    return bound >= 0;
  }

  /** The half-space outside which a swept row is below a level, if that is of any use. */
  public @Nullable Clip clip(int row, double level) {
    return cuts.clip(strips, row, boundOverBox(row), level);
  }

  private double boundOverBox(int row) {
    double bound = constants[row];
    return Double.isFinite(bound)
        ? Math.nextUp(bound + Rounding.UNDERFLOW)
        : Double.POSITIVE_INFINITY;
  }

  /** Adds to the constants the most that a tensor's offsets and slacks can give. */
  void payOffsets(int tensor) {
    Range range = ranges[tensor];
    int count = strips.counts[tensor];
    Kernels.products((long) count * strips.lanes)
        .maximise(
            strips.data,
            strips.starts[tensor],
            strips.neurons[tensor],
            count,
            range.offset,
            range.slack,
            constants,
            strips.lanes);
    work += 8L * count * strips.lanes;
  }
}
