package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.pair.Twin;

/**
 * A layer of several variables, or two twins. Each neuron is its tangent at the centre of the
 * ranges, which rows pass exactly, plus a remainder of second order. A <em>pinned</em> neuron has
 * no tangent, because its range is narrower than the remainder would be.
 */
abstract class TangentOperator extends Operator {
  /** 2 for twins, whose tensors are {@code tensor + side}. */
  final int sides;

  /** For each neuron of the first layer, its partner or {@link Stage#NONE}. */
  final int[] partners;

  private final int[] sizes;

  TangentOperator(int tensor, Layout layout) {
    super(tensor);
    Twin twin = layout.twin(tensor);
    sides = twin == null ? 1 : 2;
    sizes =
        new int[] {
          layout.pair.layer(tensor).size(), twin == null ? 0 : layout.pair.layer(tensor + 1).size()
        };
    partners = twin == null ? new int[sizes[0]] : twin.partners();
    if (twin == null) {
      Arrays.fill(partners, Stage.NONE);
    }
  }

  /** Takes a layer's strips, which it leaves as they are, through its tangents. */
  abstract void moveStrips(Rows rows, int side);

  /** Computes the tangents, less their offsets, of a layer's neurons that have coefficients. */
  abstract void findValues(PeakValues peak, int side);

  @Override
  double roundings() {
    return 8.0 * (sizes[0] + sizes[1]);
  }

  @Override
  void prepare(PassState state) {
    Remainders remainders = new Remainders(tensor, partners, sizes[1], state.gamma);
    for (int side = 0; side < sides; side++) {
      state.ranges[tensor + side] = new Range(sizes[side], 0, true);
      state.remaindersAt[tensor + side] = remainders;
    }
  }

  @Override
  final void substitute(Rows rows) {
    int[] counts = rows.strips.counts;
    if (counts[tensor] == 0 && counts[tensor + sides - 1] == 0) {
      return;
    }
    rows.state.remaindersAt[tensor].pay(rows);
    for (int side = 0; side < sides; side++) {
      if (counts[tensor + side] > 0) {
        rows.payOffsets(tensor + side);
        moveStrips(rows, side);
      }
    }
  }

  @Override
  final void evaluate(PeakValues peak) {
    for (int side = 0; side < sides; side++) {
      if (peak.coefficients.counts[tensor + side] > 0) {
        findValues(peak, side);
        peak.addOffsets(tensor + side);
        peak.state.remaindersAt[tensor].addValues(peak, side);
      }
    }
  }
}
