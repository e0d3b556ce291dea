package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.simd.Width;

/**
 * Takes a block of one row through a dense layer, with the layer's neurons in the lanes. As a block
 * it would leave all lanes but one empty, and such is every step of a child's optimisation.
 */
final class LoneRow {
  /** With fewer strips than this, or than a quarter of the layer, gathering their weights wins. */
  private static final int LEAST_STRIPS = 16;

  private final double[] operand;
  private final double[] result;
  private final double[] partial = new double[Width.PADDING];

  LoneRow(int widest) {
    operand = new double[Width.padded(widest)];
    result = new double[operand.length];
  }

  /** Whether a block is one row, with strips on enough of a layer's neurons. */
  static boolean suits(Strips strips, int tensor, int size) {
    return strips.rows == 1 && strips.counts[tensor] >= Math.max(LEAST_STRIPS, size / 4);
  }

  /** Takes the layer's coefficients to those of its inputs that vary. */
  void moveStrips(Strips strips, int tensor, Layer.Dense layer, Range range) {
    Arrays.fill(operand, 0, layer.size(), 0);
    for (int k = 0; k < strips.counts[tensor]; k++) {
      operand[strips.neurons[tensor][k]] = strips.data[strips.starts[tensor][k]];
    }
    Kernels.matvec((long) range.liveCount * layer.size())
        .dots(
            layer.weights(),
            range.liveWeights,
            range.liveCount,
            layer.size(),
            operand,
            result,
            partial);
    strips.addToFirstRow(layer.input(), range.live, range.liveCount, result);
  }

  /** Computes the neurons that have coefficients, from so many of the peak's listed operands. */
  void findValues(PeakValues peak, int tensor, Layer.Dense layer, int inners) {
    Strips values = peak.values;
    for (int k = 0; k < inners; k++) {
      operand[k] = values.data[peak.operands.sources()[k]];
    }
    Kernels.matvec((long) inners * layer.size())
        .combine(layer.weights(), peak.operands.inner(), inners, layer.size(), operand, result);
    int[] neurons = peak.coefficients.neurons[tensor];
    int count = peak.coefficients.counts[tensor];
    for (int k = 0; k < count; k++) {
      operand[k] = result[neurons[k]];
    }
    values.addToFirstRow(tensor, neurons, count, operand);
  }
}
